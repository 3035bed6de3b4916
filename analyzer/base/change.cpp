#include "change.h"

#include <algorithm>

#include "../diagnostics/memory.h"
#include "../diagnostics/suppression.h"
#include "../inputs/listed_jobs.h"
#include "../inputs/recognition.h"
#include "counterpart.h"
#include "culprit.h"
#include "shapeproof/frontends/paths.h"

namespace shapeproof {
namespace {

namespace fs = std::filesystem;

bool has_finding(const std::vector<Diagnostic>& findings, const Diagnostic& wanted) {
  return std::ranges::any_of(findings, [&](const Diagnostic& other) { return is_same_finding(wanted, other); });
}

/// `rest` is what is found without the hunk.
Undoing effect_on(const Diagnostic& finding, const std::vector<Diagnostic>& all, const std::vector<Diagnostic>& rest) {
  if (has_finding(rest, finding)) return Undoing::Leaves;
  const auto is_new = [&](const Diagnostic& other) { return !has_finding(all, other); };
  return std::ranges::any_of(rest, is_new) ? Undoing::Masks : Undoing::Mends;
}

}  // namespace

Change::Change(Revision base, Declarations flags, launch::Words typed)
    : base_(std::move(base)), flags_(std::move(flags)), typed_(std::move(typed)) {
  flags_.bounds.privacy = privacy_for(flags_.consent, base_.files());
  flags_.bounds.base_has = [files = base_.files()](const fs::path& path) { return files.is_file(path); };
}

std::vector<launch::Command> Change::typed_commands(const Files& files) const {
  return commands_typed(files, typed_, flags_.consent.allowed, base_.files());
}

Declarations Change::declared_in(const Files& files, const SelectedFile& file) const {
  return declarations_for(file, open_project(files, file.path, flags_.bounds), flags_);
}

FileCheck Change::open(const Files& files, const SelectedFile& file) const {
  return {files, file.path, declared_in(files, file), true};
}

bool Change::touches(const fs::path& file) const {
  const fs::path place = config::place_of(file);
  return std::ranges::binary_search(base_.changes(), place) && base_.differs(place);
}

std::vector<SelectedFile> Change::jobs_beside(const Files& files, const SelectedFile& job) const {
  try {
    if (!job.listed) return select_jobs(typed_commands(files)).files;
    return jobs_of(files, open_project(files, job.listed->words.front().place.path, flags_.bounds), flags_.bounds);
  } catch (const ir::InputError&) {
    return {};
  }
}

std::optional<SelectedFile> Change::found_in(const Files& files, const SelectedFile& file, const fs::path& path) const {
  if (!file.command) return SelectedFile{path};
  const std::vector<SelectedFile> others = jobs_beside(files, file);
  const SelectedFile* found = counterpart_of(file, path, jobs_beside({}, file), others);
  return found ? std::optional(*found) : std::nullopt;
}

std::optional<SelectedFile> Change::former(const SelectedFile& file) const {
  std::optional<fs::path> path = base_.former_path(file.path);
  const auto is_excluded = [&](const Files& files, const fs::path& one) {
    return open_project(files, one, flags_.bounds).excludes(one);
  };
  if (!path || (!file.command && is_excluded(base_.files(), *path) && !is_excluded({}, file.path))) return std::nullopt;
  // A job's script is spelled as its command has it.
  if (file.command && file.path.is_relative() && path->is_absolute())
    path = path->lexically_proximate(config::real_path("."));
  return found_in(base_.files(), file, *path);
}

std::optional<FileCheck> Change::on_base(const SelectedFile& file) const {
  const std::optional<SelectedFile> old = former(file);
  if (!old) return std::nullopt;
  FileCheck opened = open(base_.files(), *old);
  // So that whatever makes it unreadable shows here.
  if (opened.input()) {
    opened.analysis();
  } else {
    opened.report(Edits::Skipped);
  }
  return opened;
}

bool Change::is_declared_as_on_base(const SelectedFile& job) const {
  try {
    const std::optional<SelectedFile> old = former(job);
    return old && are_alike(declared_in(base_.files(), *old), declared_in({}, job));
  } catch (const ir::InputError&) {
    return false;
  }
}

std::vector<fs::path> Change::changes_for(const SelectedFile& file, const Files& watched) const {
  const fs::path place = config::place_of(file.path);
  // One shapeproof.yaml or shell script has many jobs, of which a change may concern only some.
  const bool may_be_redeclared = !file.command || !is_declared_as_on_base(file);
  const Files listing = Files().watched();
  if (file.command && may_be_redeclared) jobs_beside(listing, file);
  std::vector<fs::path> changes;
  std::ranges::copy_if(base_.changes(), std::back_inserter(changes), [&](const fs::path& changed) {
    const bool is_project_file =
        changed.filename() == Project::kFileName && config::is_within(place, changed.parent_path());
    return ((is_project_file && may_be_redeclared) || listing.depends_on(changed) || watched.depends_on(changed)) &&
           base_.differs(changed);
  });
  return changes;
}

std::vector<Hunk> Change::hunks_for(const SelectedFile& file, const FileCheck& check) const {
  const Files readable = files_for(check.path(), {}, check.declared());
  // A program can make its outcome depend on any file, and the hunk that is to blame is quoted.
  const auto is_private_to_program = [&](const fs::path& place) {
    return check.input() && check.input()->users_script() && check.files().depends_on(place) &&
           !check.files().was_read_as_text(place) && readable.is_file(place) &&
           readable.for_program().access(place) != config::Access::Text;
  };
  std::vector<Hunk> hunks;
  for (const fs::path& place : changes_for(file, check.files())) {
    // Behind a link lies another file than the one that git tracks.
    if (!has_onnx_name(place) && config::real_path(place) == place && readable.refusal(place).empty() &&
        !is_private_to_program(place))
      std::ranges::move(base_.hunks(place), std::back_inserter(hunks));
  }
  return hunks;
}

std::optional<FileReport> Change::report(const SelectedFile& file, FileCheck& now, Edits edits) const {
  // What a script reads shows only when it runs, and a file without sizes is read only when it is checked.
  if (!now.input()) {
    now.report(Edits::Skipped);
  } else if (now.input()->users_script() ||
             (!now.input()->is_graph() && std::ranges::any_of(base_.changes(), pipeline::may_be_read))) {
    now.analysis();
  }
  if (!reaches(file, now.files())) return std::nullopt;
  // Most changes break nothing, and then the base need not run.
  if (file.command && !now.declared().capacity && now.analysis().breaks().empty()) {
    if (FileReport all = now.report(edits); all.verdict == Verdict::Proved && all.diagnostics.empty()) return all;
  }

  std::optional<FileCheck> before;
  std::string trouble;
  try {
    before = on_base(file);
  } catch (const ir::InputError& error) {
    trouble = error.what();
  }
  const auto findings = [&](FileCheck& check, Edits wanted) {
    return before ? report_new(check, *before, wanted) : check.report(wanted);
  };
  FileReport report = findings(now, edits);
  std::vector<Diagnostic> all = report.diagnostics;
  const auto findings_without = [&](const Hunk& hunk) -> std::vector<Diagnostic> {
    try {
      const Files files = undone(now.files(), hunk);
      const std::optional<SelectedFile> same = found_in(files, file, file.path);
      if (!same) return {};
      FileCheck without = open(files, *same);
      FileReport rest = findings(without, Edits::Skipped);
      suppress(rest, without.declared(), files);
      return std::move(rest.diagnostics);
    } catch (const ir::InputError&) {
      return all;
    }
  };
  std::map<std::pair<fs::path, size_t>, std::vector<Diagnostic>> tried;
  const std::vector<Hunk> hunks = all.empty() ? std::vector<Hunk>{} : hunks_for(file, now);
  for (Diagnostic& diagnostic : report.diagnostics) {
    if (!trouble.empty()) diagnostic.change = "this may be on the base too, where the file cannot be read: " + trouble;
    point_at_change(diagnostic, report.path, hunks, now.files(), [&](const Hunk& hunk) {
      const auto [rest, is_new] = tried.try_emplace({hunk.place, hunk.first_line});
      if (is_new) rest->second = findings_without(hunk);
      return effect_on(diagnostic, all, rest->second);
    });
  }
  if (now.declared().capacity && now.input() && before && before->input())
    warn_of_increase(report, now.analysis(), before->analysis());
  return report;
}

}  // namespace shapeproof
