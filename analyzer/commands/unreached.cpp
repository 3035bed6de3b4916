#include "unreached.h"

#include <algorithm>

#include "../base/missed_code.h"
#include "../diagnostics/suppression.h"
#include "../diagnostics/unchecked.h"
#include "shapeproof/frontends/paths.h"

namespace shapeproof {
namespace {

namespace fs = std::filesystem;

bool is_cut_short(const CheckRun& run, const Examined& job) {
  FileReport shown = job.report;
  suppress(shown, job.declared, run.files);
  return std::ranges::any_of(
      shown.diagnostics, [](const Diagnostic& found) { return found.is_break && found.severity == Severity::Error; });
}

/// No job is expected to run a project's tests, or an environment that git was not told to ignore.
bool is_program_code(const fs::path& from_root) {
  return from_root.extension() == ".py" && std::ranges::none_of(from_root, [](const fs::path& name) {
           return name == "tests" || name == "site-packages" || name == "conftest.py" || name == "setup.py";
         });
}

/// What the checked programs have made of the project's files, by real paths.
struct Reach {
  std::map<fs::path, std::set<pipeline::Position>> statements{};
  std::set<fs::path> opened{};

  void add(const Examined& one) {
    for (const auto& [path, run] : one.coverage) statements[config::real_path(path)].insert(run.begin(), run.end());
    for (const fs::path& path : one.files.opened()) {
      if (path.extension() == ".py") opened.insert(config::real_path(path));
    }
  }

  /// Such a file goes to `exec`, as a config in Python does, and its statements are not told apart.
  bool is_only_read(const fs::path& place) const { return opened.contains(place) && !statements.contains(place); }
};

std::optional<FileReport> report_on_file(const CheckRun& run, const fs::path& place,
                                         const std::set<pipeline::Position>& statements) {
  const fs::path path = place.lexically_proximate(config::real_path("."));
  try {
    const Project& project = run.projects.of(path.parent_path());
    if (project.excludes(path)) return std::nullopt;
    const Declarations declared = declarations_for(path, project, run.flags);
    FileReport report = skipped(path, "it has changes that no job runs");
    report.diagnostics =
        notes_on_missed_code(files_for(path, run.files, declared), path, run.change->base().hunks(place), statements);
    suppress(report, declared, run.files);
    return report.diagnostics.empty() ? std::nullopt : std::optional(std::move(report));
  } catch (const ir::InputError&) {
    // It is gone, or private.
    return std::nullopt;
  }
}

}  // namespace

std::vector<FileReport> report_unreached(const CheckRun& run, const std::vector<Examined>& all,
                                         const std::vector<fs::path>& folders) {
  Reach reach;
  std::set<fs::path> roots;
  for (const Examined& one : all) {
    if (one.file.command && is_cut_short(run, one)) return {};
    if (one.file.command && !one.declared.project_root.empty()) roots.insert(one.declared.project_root);
    if (!one.coverage.empty()) reach.add(one);
  }
  std::vector<FileReport> reports;
  for (const fs::path& place : run.change->places()) {
    const auto holds_it = [&](const fs::path& folder) { return config::is_within(place, config::real_path(folder)); };
    const auto root = std::ranges::find_if(roots, holds_it);
    if (root == roots.end() || !is_program_code(place.lexically_relative(*root)) ||
        (!folders.empty() && std::ranges::none_of(folders, holds_it)) || config::real_path(place) != place ||
        reach.is_only_read(place))
      continue;
    if (std::optional<FileReport> report = report_on_file(run, place, reach.statements[place]))
      reports.push_back(std::move(*report));
  }
  return reports;
}

}  // namespace shapeproof
