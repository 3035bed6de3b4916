#include <algorithm>
#include <mutex>
#include <ranges>
#include <set>

#include "base/change.h"
#include "commands.h"
#include "confirm/repro.h"
#include "input_guard.h"
#include "project/walk.h"
#include "shapeproof/frontends/onnx.h"
#include "shapeproof/frontends/paths.h"
#include "slips.h"
#include "suppression.h"
#include "system/parallel.h"

namespace shapeproof {
namespace {

namespace fs = std::filesystem;

void follow_up(const Subject& subject, Diagnostic& diagnostic, const FollowUp& wanted) {
  if (wanted.confirm) diagnostic.confirmation = confirm(subject, diagnostic, *wanted.confirm);
  try {
    if (wanted.wants_repro) diagnostic.repro = repro_script(subject, diagnostic);
    if (wanted.wants_replay) diagnostic.replay = counterexample_replay(subject, diagnostic);
  } catch (const ir::InputError& error) {
    diagnostic.help.push_back(std::string("this failure cannot be written to a file: ") + error.what());
  }
}

/// Freeing an analysis takes a tenth of its time, and the process usually ends next. So that waits for the next one.
void free_later(std::unique_ptr<FileCheck> check) {
  static auto& last = *new std::unique_ptr<FileCheck>;
  last = std::move(check);
}

void add_empty_folders(std::vector<FileReport>& reports, std::vector<fs::path> folders) {
  for (size_t i = 0; i < reports.size() && !folders.empty(); ++i) {
    const fs::path place = config::place_of(reports[i].path);
    std::erase_if(folders, [&](const fs::path& folder) { return config::is_within(place, config::real_path(folder)); });
  }
  for (const fs::path& folder : folders) reports.push_back(skipped(folder, "it holds nothing to check"));
}

class Run {
 public:
  Run(const Files& files, const std::vector<fs::path>& paths, const CheckOptions& options)
      : files_(files), options_(options), guard_(options.outputs), project_files_(guard_.watch(files)) {
    if (!options.base.empty()) change_.emplace(Revision(options.base, paths), options.flags);
  }

  void add_named(const fs::path& file) {
    seen_.insert(file.lexically_normal());
    add(file, options_.are_files_named || file.extension() == ".py");
  }

  void add_folder(const fs::path& folder) {
    try {
      const Project& project = project_of(folder);
      const Walk found = walk(folder, has_checkable_name, [&](const fs::path& path) { return project.excludes(path); });
      walked_.emplace(config::real_path(project.root()), &project);
      for (const fs::path& file : found.files) {
        if (seen_.insert(file.lexically_normal()).second) add(file.lexically_normal(), false);
      }
      for (const fs::path& script : project.scripts()) {
        const bool is_inside = config::is_within(config::place_of(script), config::real_path(folder));
        if (is_inside && seen_.insert(script).second) add(script, false);
      }
      for (const Walk::Failure& failure : found.failures) add_unreadable(failure.path, failure.cause);
      // Only the whole project shows that no file has a dim.
      const bool is_news = !change_ || change_->touches(project.root() / Project::kFileName);
      if (std::error_code ignored; is_news && fs::equivalent(folder, project.root(), ignored)) {
        for (const Settings& settings : project.all_settings())
          project_dims_.insert(settings.dims.begin(), settings.dims.end());
      }
    } catch (const ir::InputError& error) {
      add_unreadable(folder, error.what());
    }
  }

  std::vector<FileReport> finish() && {
    examine_all();
    const bool has_seen_all_dims = std::ranges::all_of(entries_, &Entry::is_reached);
    guard_.require_untouched(project_files_);
    for (const Entry& entry : entries_) {
      if (entry.is_input || (entry.path && !guard_.may_be_earlier_report(*entry.path)))
        guard_.require_untouched(entry.files);
    }
    drop_bystanders();
    if (has_seen_all_dims) warn_of_unused_flags();
    for (const Project* project : std::views::values(walked_)) check_patterns(*project);
    std::vector<FileReport> reports;
    for (Entry& entry : entries_) {
      for (Diagnostic& diagnostic : entry.report.diagnostics) {
        if (options_.follow_up.confirm && diagnostic.rule == "no-kernel-image")
          diagnostic.confirmation = {Confirmation::Status::NothingToReplay,
                                     "`shapeproof-run --probe`, built against that torch, shows it on that GPU"};
      }
      suppress(entry.report, entry.declared, files_);
      reports.push_back(std::move(entry.report));
    }
    return reports;
  }

 private:
  struct Entry {
    std::optional<fs::path> path{};  ///< Nothing if the report is there from the start.
    bool is_named = false;
    FileReport report{};
    Declarations declared{};
    std::vector<fs::path> parts{};  ///< The other files that it composes.
    bool is_reached = true;         ///< By the change, if there is a base.
    bool lacked_memory = false;     ///< Which the files that were checked beside it may have had.
    bool is_input = false;          ///< And not just a file that the walk had a look at.
    Files files{};                  ///< That it was read through.
  };

  void add(const fs::path& path, bool is_named) { entries_.push_back({path, is_named}); }

  void add_unreadable(const fs::path& path, std::string cause) {
    entries_.push_back({.report = unreadable(path, std::move(cause))});
  }

  const Declarations& flags() const { return change_ ? change_->flags() : options_.flags; }

  size_t jobs() const {
    // Moved files are paired with deleted ones in order, and a replay may take all of the memory or the GPU.
    if (change_ || options_.follow_up.confirm) return 1;
    return options_.jobs > 0 ? options_.jobs : usable_cores();
  }

  /// A file that another composes is checked as part of that one, where its values may be overridden.
  void drop_bystanders() {
    std::set<fs::path> parts;
    for (const Entry& entry : entries_) parts.insert(entry.parts.begin(), entry.parts.end());
    std::erase_if(entries_, [&](const Entry& entry) {
      const bool is_for_others = entry.report.verdict == Verdict::Skipped && entry.report.pipeline.empty();
      return !entry.is_named && (is_for_others || parts.contains(config::real_path(entry.report.path)));
    });
  }

  void warn_of_unused_flags() {
    const auto first_checked =
        std::ranges::find_if(entries_, [](const Entry& entry) { return !entry.report.pipeline.empty(); });
    if (first_checked == entries_.end()) return;
    std::vector<Diagnostic>& warnings = first_checked->report.diagnostics;
    std::vector<DimRange> all_dims;
    std::vector<std::string> all_keys;
    for (const Entry& entry : entries_) {
      std::ranges::copy(entry.report.ranges, std::back_inserter(all_dims));
      std::ranges::copy(entry.report.integer_keys, std::back_inserter(all_keys));
    }
    project_dims_.insert(flags().dims.begin(), flags().dims.end());
    std::ranges::move(warn_of_unknown_dims(project_dims_, all_dims, all_keys), std::back_inserter(warnings));
    const auto has_data = [](const Entry& entry) { return !entry.report.datasets.empty(); };
    if (!flags().data_paths.empty() && std::ranges::none_of(entries_, has_data))
      warnings.push_back(warn_of_unused_data());
  }

  void check_patterns(const Project& project) {
    const std::optional<fs::path>& file = project.file();
    if (!file) return;
    std::vector<WrittenName> patterns = project.covering_none(project.file_patterns(), {seen_.begin(), seen_.end()});
    if (change_ && !change_->touches(*file)) {
      // Then it is news only if the change took the last of a pattern's files away.
      std::erase_if(patterns,
                    [&](const WrittenName& one) { return !project.covering_none({one}, change_->places()).empty(); });
    }
    Entry entry{.report = skipped(*file, "it holds settings"), .declared = declarations_for(*file, project, flags())};
    entry.report.diagnostics = warn_of_unused_patterns(project, std::move(patterns));
    if (!entry.report.diagnostics.empty()) entries_.push_back(std::move(entry));
  }

  const Project& project_of(const fs::path& folder) {
    const std::scoped_lock lock(projects_mutex_);
    const auto found = projects_.find(folder);
    return found != projects_.end()
               ? found->second
               : projects_.emplace(folder, open_project(project_files_, folder.empty() ? "." : folder, flags().bounds))
                     .first->second;
  }

  /// Nothing if there is a base, and the change does not reach the file.
  std::optional<FileReport> check_file(FileCheck& check, std::vector<fs::path>& parts) const {
    const Subject* subject = check.subject();
    if (subject) {
      for (const auto& part : subject->document().files | std::views::drop(1))
        parts.push_back(config::real_path(part->path));
    }
    std::optional<FileReport> report = change_ ? change_->report(check, options_.edits) : check.report(options_.edits);
    if (!report) return report;
    for (Diagnostic& diagnostic : report->diagnostics) {
      if (diagnostic.is_break) follow_up(*subject, diagnostic, options_.follow_up);
    }
    return report;
  }

  void examine_all() {
    in_parallel(entries_.size(), jobs(), [&](size_t index) {
      const onnx::HoldOffForks working;
      examine(entries_[index]);
    });
    const bool were_crowded = std::min(jobs(), entries_.size()) > 1;
    for (Entry& entry : entries_) {
      if (were_crowded && entry.lacked_memory) examine(entry);
    }
  }

  /// Runs beside the other entries, and so changes only its own.
  void examine(Entry& entry) {
    if (!entry.path) return;
    const fs::path& path = *entry.path;
    const Files& files = entry.files = change_ ? files_.watched() : guard_.watch(files_);
    std::optional<FileReport> report;
    try {
      entry.declared = declarations_for(path, project_of(path.parent_path()), flags());
      auto check = std::make_unique<FileCheck>(files, path, entry.declared, entry.is_named);
      report = check_file(*check, entry.parts);
      entry.is_input = check->subject() != nullptr;
      if (entries_.size() == 1) free_later(std::move(check));
    } catch (const ir::InputError& error) {
      if (!change_ || entry.is_named || change_->reaches(path, files)) report = unreadable(path, error.what());
    } catch (const std::exception& error) {
      entry.lacked_memory = dynamic_cast<const std::bad_alloc*>(&error) != nullptr;
      report = unreadable(path, cause_of(error));
    }
    entry.is_reached = report.has_value();
    entry.report = report.value_or(skipped(path, "the change does not reach it"));
    entry.is_input |= entry.is_named || entry.report.verdict != Verdict::Skipped;
  }

  const Files& files_;
  const CheckOptions& options_;
  InputGuard guard_;
  Files project_files_;
  std::optional<Change> change_;
  std::mutex projects_mutex_;
  std::map<fs::path, Project> projects_;
  std::map<fs::path, const Project*> walked_;  ///< By their real roots.
  std::set<fs::path> seen_;
  ir::DeclaredDims project_dims_;
  std::vector<Entry> entries_;
};

}  // namespace

std::vector<FileReport> check(const Files& files, const std::vector<fs::path>& paths, const CheckOptions& options) {
  Run run(files, paths, options);
  std::vector<fs::path> folders;
  for (const fs::path& path : paths) {
    std::error_code ignored;
    fs::is_directory(path, ignored) ? folders.push_back(path) : run.add_named(path);
  }
  for (const fs::path& folder : folders) run.add_folder(folder);
  std::vector<FileReport> reports = std::move(run).finish();
  // Beside other paths, such a folder would go unnoticed.
  if (paths.size() > 1 && options.base.empty()) add_empty_folders(reports, folders);
  return reports;
}

}  // namespace shapeproof
