#include "change.h"

#include <algorithm>

#include "../diagnostics/suppression.h"
#include "../inputs/recognition.h"
#include "culprit.h"
#include "shapeproof/frontends/paths.h"

namespace shapeproof {

namespace fs = std::filesystem;

Change::Change(Revision base, Declarations flags) : base_(std::move(base)), flags_(std::move(flags)) {
  flags_.bounds.privacy = privacy_for(flags_.consent, base_.files());
  flags_.bounds.base_has = [files = base_.files()](const fs::path& path) { return files.is_file(path); };
}

FileCheck Change::open(const Files& files, const fs::path& path) const {
  return {files, path, declarations_for(path, open_project(files, path, flags_.bounds), flags_), true};
}

bool Change::touches(const fs::path& file) const {
  const fs::path place = config::place_of(file);
  return std::ranges::binary_search(base_.changes(), place) && base_.differs(place);
}

std::vector<fs::path> Change::changes_for(const fs::path& path, const Files& watched) const {
  const fs::path place = config::place_of(path);
  std::vector<fs::path> changes;
  std::ranges::copy_if(base_.changes(), std::back_inserter(changes), [&](const fs::path& changed) {
    const bool is_project_file =
        changed.filename() == Project::kFileName && config::is_within(place, changed.parent_path());
    return (is_project_file || watched.depends_on(changed)) && base_.differs(changed);
  });
  return changes;
}

std::vector<Hunk> Change::hunks_for(const FileCheck& check) const {
  const Files readable = files_for(check.path(), {}, check.declared());
  // A program can make its outcome depend on any file, and the hunk that is to blame is quoted.
  const auto is_private_to_program = [&](const fs::path& place) {
    return check.input() && check.input()->users_script() && !check.files().was_read_as_text(place) &&
           readable.is_file(place) && readable.for_program().access(place) != config::Access::Text;
  };
  std::vector<Hunk> hunks;
  for (const fs::path& place : changes_for(check.path(), check.files())) {
    // Behind a link lies another file than the one that git tracks.
    if (!has_onnx_name(place) && config::real_path(place) == place && readable.refusal(place).empty() &&
        !is_private_to_program(place))
      std::ranges::move(base_.hunks(place), std::back_inserter(hunks));
  }
  return hunks;
}

std::optional<FileCheck> Change::on_base(const fs::path& path) const {
  const std::optional<fs::path> former = base_.former_path(path);
  const auto is_excluded = [&](const Files& files, const fs::path& file) {
    return open_project(files, file, flags_.bounds).excludes(file);
  };
  if (!former || (is_excluded(base_.files(), *former) && !is_excluded({}, path))) return std::nullopt;
  FileCheck opened = open(base_.files(), *former);
  // So that whatever makes it unreadable shows here.
  if (opened.input()) {
    opened.analysis();
  } else {
    opened.report(Edits::Skipped);
  }
  return opened;
}

std::optional<FileReport> Change::report(FileCheck& now, Edits edits) const {
  // What a script reads shows only when it runs, and a file without sizes is read only when it is checked.
  if (!now.input()) {
    now.report(Edits::Skipped);
  } else if (now.input()->users_script() ||
             (!now.input()->is_graph() && std::ranges::any_of(base_.changes(), pipeline::may_be_read))) {
    now.analysis();
  }
  if (!reaches(now.path(), now.files())) return std::nullopt;

  std::optional<FileCheck> before;
  std::string trouble;
  try {
    before = on_base(now.path());
  } catch (const ir::InputError& error) {
    trouble = error.what();
  }
  const auto findings = [&](FileCheck& check, Edits wanted) {
    return before ? report_new(check, *before, wanted) : check.report(wanted);
  };
  FileReport report = findings(now, edits);
  const std::vector<Hunk> hunks = report.diagnostics.empty() ? std::vector<Hunk>{} : hunks_for(now);
  for (Diagnostic& diagnostic : report.diagnostics) {
    if (!trouble.empty()) diagnostic.change = "this may be on the base too, where the file cannot be read: " + trouble;
    point_at_change(diagnostic, report.path, hunks, now.files(), [&](const Files& undone) {
      try {
        FileCheck without = open(undone, now.path());
        FileReport rest = findings(without, Edits::Skipped);
        suppress(rest, without.declared(), undone);
        return std::ranges::none_of(rest.diagnostics,
                                    [&](const Diagnostic& other) { return is_same_finding(diagnostic, other); });
      } catch (const ir::InputError&) {
        return false;
      }
    });
  }
  return report;
}

}  // namespace shapeproof
