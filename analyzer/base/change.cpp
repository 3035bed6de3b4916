#include "change.h"

#include <algorithm>

#include "culprit.h"
#include "novelty.h"
#include "shapeproof/frontends/paths.h"

namespace shapeproof {

namespace fs = std::filesystem;

bool Change::touches(const fs::path& file) const {
  return std::ranges::binary_search(base_.changes(), config::place_of(file));
}

std::vector<fs::path> Change::changes_for(const fs::path& path, const Files& watched) const {
  const fs::path place = config::place_of(path);
  std::vector<fs::path> changes;
  std::ranges::copy_if(base_.changes(), std::back_inserter(changes), [&](const fs::path& changed) {
    return watched.depends_on(changed) ||
           (changed.filename() == Project::kFileName && config::is_within(place, changed.parent_path()));
  });
  return changes;
}

FileCheck Change::open(const Files& files, const fs::path& path) const {
  return {files, path, declarations_for(path, open_project(files, path), flags_), true};
}

std::optional<FileReport> Change::report(FileCheck& now, Edits edits) const {
  // What a script imports shows only when it runs, and a torch pin is read only when it is checked.
  if (!now.subject()) {
    now.report(Edits::Skipped);
  } else if (!now.subject()->is_graph() && std::ranges::any_of(base_.changes(), pipeline::may_be_read)) {
    now.analysis();
  }
  if (!reaches(now.path(), now.files())) return std::nullopt;

  std::optional<FileCheck> before;
  std::string trouble;
  try {
    if (const std::optional<fs::path> former = base_.former_path(now.path())) {
      before.emplace(open(base_.files(), *former));
      before->subject() ? void(before->analysis()) : void(before->report(Edits::Skipped));
    }
  } catch (const ir::InputError& error) {
    before.reset();
    trouble = error.what();
  }
  const auto findings = [&](FileCheck& check, Edits wanted) {
    return before ? report_new(check, *before, wanted) : check.report(wanted);
  };
  FileReport report = findings(now, edits);
  if (report.diagnostics.empty()) return report;

  std::vector<Hunk> hunks;
  for (const fs::path& place : changes_for(now.path(), now.files())) {
    if (config::has_config_name(place) || place.extension() == ".py" || !now.subject())
      std::ranges::move(base_.hunks(place), std::back_inserter(hunks));
  }
  for (Diagnostic& diagnostic : report.diagnostics) {
    if (!trouble.empty()) diagnostic.change = "this may be on the base too, where the file cannot be read: " + trouble;
    point_at_change(diagnostic, report.path, hunks, now.files(), [&](const Files& undone) {
      try {
        FileCheck without = open(undone, now.path());
        return std::ranges::none_of(findings(without, Edits::Skipped).diagnostics,
                                    [&](const Diagnostic& other) { return is_same_finding(diagnostic, other); });
      } catch (const ir::InputError&) {
        return false;
      }
    });
  }
  return report;
}

}  // namespace shapeproof
