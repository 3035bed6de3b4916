// `check`: selects the files, examines each, and adds what shows only across them.
#include <algorithm>
#include <ranges>
#include <set>

#include "../diagnostics/suppression.h"
#include "../diagnostics/unchecked.h"
#include "../diagnostics/unused_settings.h"
#include "examine.h"
#include "shapeproof/frontends/paths.h"
#include "unreached.h"

namespace shapeproof {
namespace {

namespace fs = std::filesystem;

void require_inputs_untouched(const CheckRun& run, const std::vector<Examined>& all) {
  run.guard.require_untouched(run.projects.files());
  for (const Examined& one : all) {
    if (one.is_input || (!one.file.trouble && !run.guard.may_be_earlier_report(one.file.path)))
      run.guard.require_untouched(one.files);
  }
}

/// A file that another composes is checked as part of that one, where its values may be overridden.
void drop_bystanders(std::vector<Examined>& all) {
  std::set<fs::path> parts;
  for (const Examined& one : all) parts.insert(one.parts.begin(), one.parts.end());
  std::erase_if(all, [&](const Examined& one) {
    const bool is_for_others = one.report.verdict == Verdict::Skipped && one.report.pipeline.empty();
    return !one.file.is_named && (is_for_others || parts.contains(config::real_path(one.report.path)));
  });
}

/// Those that some file must have. Only the whole project shows that none has a dim of its shapeproof.yaml.
ir::DeclaredDims expected_dims(const CheckRun& run, const Selection& selection) {
  ir::DeclaredDims dims = run.flags.dims;
  for (const Project* project : selection.whole_projects) {
    if (run.change && !run.change->touches(project->root() / Project::kFileName)) continue;
    for (const Settings& settings : project->all_settings()) dims.insert(settings.dims.begin(), settings.dims.end());
    for (const ListedJob& job : project->jobs()) dims.insert(job.dims.begin(), job.dims.end());
  }
  return dims;
}

void add_unused_flags(std::vector<Examined>& all, const CheckRun& run, const Selection& selection) {
  const auto first_checked =
      std::ranges::find_if(all, [](const Examined& one) { return !one.report.pipeline.empty(); });
  if (first_checked == all.end()) return;
  std::vector<Diagnostic>& warnings = first_checked->report.diagnostics;
  std::vector<DimRange> dims;
  std::vector<std::string> keys;
  for (const Examined& one : all) {
    std::ranges::copy(one.report.ranges, std::back_inserter(dims));
    std::ranges::copy(one.report.integer_keys, std::back_inserter(keys));
  }
  ir::DeclaredDims expected = expected_dims(run, selection);
  // A machine has its GPUs whether or not a job asks for them.
  if (std::ranges::any_of(all, [](const Examined& one) { return !one.report.command.empty(); })) expected.erase("gpus");
  std::ranges::move(warn_of_unknown_dims(expected, dims, keys), std::back_inserter(warnings));
  const auto has_data = [](const Examined& one) { return !one.report.datasets.empty(); };
  if (!run.flags.data_paths.empty() && std::ranges::none_of(all, has_data)) warnings.push_back(warn_of_unused_data());
}

void add_unused_patterns(std::vector<Examined>& all, const CheckRun& run, const Selection& selection) {
  for (const Project* project : std::views::values(selection.projects)) {
    const std::optional<fs::path>& file = project->file();
    if (!file) continue;
    std::vector<WrittenName> patterns =
        project->covering_none(project->file_patterns(), {selection.paths.begin(), selection.paths.end()});
    if (run.change && !run.change->touches(*file)) {
      // Then it is news only if the change took the last of a pattern's files away.
      std::erase_if(patterns, [&](const WrittenName& one) {
        return !project->covering_none({one}, run.change->places()).empty();
      });
    }
    Examined settings{.report = skipped(*file, "it holds settings"),
                      .declared = declarations_for(*file, *project, run.flags)};
    settings.report.diagnostics = warn_of_unused_patterns(*project, std::move(patterns));
    if (!settings.report.diagnostics.empty()) all.push_back(std::move(settings));
  }
}

std::vector<FileReport> final_reports(const CheckRun& run, std::vector<Examined> all) {
  std::vector<FileReport> reports;
  for (Examined& one : all) {
    for (Diagnostic& diagnostic : one.report.diagnostics) {
      if (run.options.follow_up.confirm && diagnostic.rule == "no-kernel-image")
        diagnostic.confirmation = {Confirmation::Status::NothingToReplay,
                                   "`shapeproof-run --probe`, built against that torch, shows it on that GPU"};
    }
    suppress(one.report, one.declared, run.files);
    reports.push_back(std::move(one.report));
  }
  return reports;
}

void add_empty_folders(std::vector<FileReport>& reports, std::vector<fs::path> folders) {
  for (size_t i = 0; i < reports.size() && !folders.empty(); ++i) {
    const fs::path place = config::place_of(reports[i].path);
    std::erase_if(folders, [&](const fs::path& folder) { return config::is_within(place, config::real_path(folder)); });
  }
  for (const fs::path& folder : folders) reports.push_back(skipped(folder, "it holds nothing to check"));
}

}  // namespace

std::vector<FileReport> check(const Files& files, const std::vector<fs::path>& paths, const CheckOptions& options) {
  const InputGuard guard(options.outputs);
  const auto change = options.base.empty()
                          ? nullptr
                          : std::make_unique<Change>(Revision(options.base, paths), options.flags, options.typed);
  const Declarations& flags = change ? change->flags() : options.flags;
  Projects projects(guard.watch(files), flags.bounds);
  const CheckRun run{files, options, change.get(), flags, guard, projects};

  const Selection selection = options.commands.empty()
                                  ? select_files(paths, projects, options.are_files_named)
                                  : select_jobs(change ? change->typed_commands(files) : options.commands);
  std::vector<Examined> all = examine_all(run, selection.files);
  require_inputs_untouched(run, all);

  std::vector<FileReport> unreached =
      change ? report_unreached(run, all, selection.folders) : std::vector<FileReport>{};
  const bool has_seen_all_dims = std::ranges::all_of(all, &Examined::is_reached);
  drop_bystanders(all);
  if (has_seen_all_dims) add_unused_flags(all, run, selection);
  add_unused_patterns(all, run, selection);
  std::vector<FileReport> reports = final_reports(run, std::move(all));
  // Beside other paths, such a folder would go unnoticed.
  if (paths.size() > 1 && !change) add_empty_folders(reports, selection.folders);
  std::ranges::move(unreached, std::back_inserter(reports));
  return reports;
}

}  // namespace shapeproof
