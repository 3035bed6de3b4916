#include <algorithm>
#include <ranges>
#include <set>

#include "commands.h"
#include "confirm/repro.h"
#include "diagnose.h"
#include "gpu_check.h"
#include "project/walk.h"
#include "shapeproof/frontends/text.h"
#include "slips.h"

namespace shapeproof {
namespace {

namespace fs = std::filesystem;

FileReport unreadable(const fs::path& path, std::string cause) {
  return {path, Verdict::Unreadable, "", std::move(cause)};
}

FileReport skipped(const fs::path& path, std::string reason) {
  return {.path = path, .verdict = Verdict::Skipped, .scope = std::move(reason)};
}

FileReport check_pins(const fs::path& path, const Declarations& declared, bool is_named) {
  const std::string text = config::read_text(path);
  if (declared.gpus.empty()) return skipped(path, "name a GPU with --gpu to check its torch pin");
  // A malformed file that a folder happens to hold is our business only if it may be about torch.
  const bool is_ours = is_named || text.find("orch") != std::string::npos;
  const auto pins = is_ours ? torch_build::find_pins(path, text) : std::vector<torch_build::Pin>{};
  return pins.empty() ? skipped(path, "it does not install torch") : check_torch_pins(path, pins, declared.gpus);
}

/// Whether a config that a folder happens to hold is for a pipeline. If it cannot be read, its text decides.
bool is_for_pipeline(const fs::path& path) {
  std::string text;
  try {
    text = config::read_text(path);
    const bool may_compose = path.extension() != ".json" && text.find("defaults") != std::string::npos;
    return (may_compose || pipeline::may_be_recognised(text)) && pipeline::recognise(config::load(path).root);
  } catch (const ir::InputError&) {
    return pipeline::may_be_recognised(text);
  }
}

void follow_up(const Subject& subject, Diagnostic& diagnostic, const FollowUp& wanted) {
  if (wanted.confirm) diagnostic.confirmation = confirm(subject, diagnostic, *wanted.confirm);
  try {
    if (wanted.wants_repro) diagnostic.repro = repro_script(subject, diagnostic);
    if (wanted.wants_replay) diagnostic.replay = counterexample_replay(subject, diagnostic);
  } catch (const ir::InputError& error) {
    diagnostic.help.push_back(std::string("this failure cannot be written to a file: ") + error.what());
  }
}

void apply_levels(FileReport& report, const Declarations& declared) {
  std::erase_if(report.diagnostics, [&](Diagnostic& diagnostic) {
    const auto rule = declared.rules.find(diagnostic.rule);
    if (rule == declared.rules.end()) return false;
    diagnostic.severity = rule->second.level == RuleLevel::Level::Error ? Severity::Error : Severity::Warning;
    return rule->second.level == RuleLevel::Level::Off;
  });
  std::ranges::stable_sort(report.diagnostics, {}, &Diagnostic::severity);
}

class Run {
 public:
  Run(const Declarations& flags, const FollowUp& follow_up) : flags_(flags), follow_up_(follow_up) {}

  void add_named(const fs::path& file) {
    seen_.insert(file.lexically_normal());
    add(file, true);
  }

  void add_folder(const fs::path& folder) {
    try {
      const Project& project = project_of(folder);
      const auto is_wanted = [](const fs::path& file) {
        return has_onnx_name(file) || torch_build::may_hold_pins(file) ||
               (config::has_config_name(file) && file.filename() != Project::kFileName);
      };
      const Walk found = walk(folder, is_wanted, [&](const fs::path& path) { return project.excludes(path); });
      for (const fs::path& file : found.files) {
        if (seen_.insert(file.lexically_normal()).second) add(file.lexically_normal(), false);
      }
      for (const Walk::Failure& failure : found.failures) entries_.push_back({unreadable(failure.path, failure.cause)});
      // Only the whole project shows that no file has a dim.
      if (std::error_code ignored; fs::equivalent(folder, project.root(), ignored)) {
        for (const Settings& settings : project.all_settings())
          project_dims_.insert(settings.dims.begin(), settings.dims.end());
      }
    } catch (const ir::InputError& error) {
      entries_.push_back({unreadable(folder, error.what())});
    }
  }

  std::vector<FileReport> finish() && {
    // A file that another composes is checked as part of that one, where its values may be overridden.
    std::erase_if(entries_,
                  [&](const Entry& entry) { return !entry.is_named && parts_.contains(real(entry.report.path)); });
    std::vector<DimRange> all_dims;
    std::vector<std::string> all_keys;
    for (const Entry& entry : entries_) {
      std::ranges::copy(entry.report.ranges, std::back_inserter(all_dims));
      std::ranges::copy(entry.report.integer_keys, std::back_inserter(all_keys));
    }
    const auto first_checked =
        std::ranges::find_if(entries_, [](const Entry& entry) { return !entry.report.pipeline.empty(); });
    if (first_checked != entries_.end()) {
      project_dims_.insert(flags_.dims.begin(), flags_.dims.end());
      std::ranges::move(warn_of_unknown_dims(project_dims_, all_dims, all_keys),
                        std::back_inserter(first_checked->report.diagnostics));
    }
    std::vector<FileReport> reports;
    for (Entry& entry : entries_) {
      for (Diagnostic& diagnostic : entry.report.diagnostics) {
        if (follow_up_.confirm && diagnostic.rule == "no-kernel-image")
          diagnostic.confirmation = {Confirmation::Status::NothingToReplay,
                                     "`shapeproof-run --probe`, built against that torch, shows it on that GPU"};
      }
      apply_levels(entry.report, entry.declared);
      reports.push_back(std::move(entry.report));
    }
    return reports;
  }

 private:
  struct Entry {
    FileReport report;
    Declarations declared{};
    bool is_named = false;
  };

  static fs::path real(const fs::path& path) {
    std::error_code ignored;
    return fs::weakly_canonical(path, ignored);
  }

  const Project& project_of(const fs::path& folder) {
    const auto found = projects_.find(folder);
    return found != projects_.end()
               ? found->second
               : projects_.emplace(folder, open_project(folder.empty() ? "." : folder)).first->second;
  }

  FileReport check_file(const fs::path& path, const Declarations& declared, bool is_named) {
    if (torch_build::may_hold_pins(path))
      return is_named || !declared.gpus.empty() ? check_pins(path, declared, is_named) : skipped(path, "");
    const bool is_ours = is_named || has_onnx_name(path) || declared.pipeline || is_for_pipeline(path);
    const std::optional<Subject> subject = is_ours ? Subject::open(path, declared) : std::nullopt;
    if (!subject) return skipped(path, "nothing recognises it");
    for (const auto& part : subject->document().files | std::views::drop(1)) parts_.insert(real(part->path));
    Analysis analysis(subject->lowering(), subject->dims());
    FileReport report = diagnose(*subject, analysis, Edits::Sought);
    for (Diagnostic& diagnostic : report.diagnostics) {
      if (diagnostic.is_break) follow_up(*subject, diagnostic, follow_up_);
    }
    return report;
  }

  void add(const fs::path& path, bool is_named) {
    Entry entry{skipped(path, ""), {}, is_named};
    try {
      entry.declared = declarations_for(path, project_of(path.parent_path()), flags_);
      entry.report = check_file(path, entry.declared, is_named);
    } catch (const ir::InputError& error) {
      entry.report = unreadable(path, error.what());
    } catch (const std::exception& error) {
      entry.report = unreadable(path, std::string("shapeproof failed on it, which is a bug: ") + error.what());
    }
    if (is_named || entry.report.verdict != Verdict::Skipped) entries_.push_back(std::move(entry));
  }

  const Declarations& flags_;
  const FollowUp& follow_up_;
  std::map<fs::path, Project> projects_;
  std::set<fs::path> seen_;
  std::set<fs::path> parts_;
  ir::DeclaredDims project_dims_;
  std::vector<Entry> entries_;
};

}  // namespace

std::vector<FileReport> check(const std::vector<fs::path>& paths, const Declarations& flags,
                              const FollowUp& follow_up) {
  Run run(flags, follow_up);
  std::vector<fs::path> folders;
  for (const fs::path& path : paths) {
    std::error_code ignored;
    fs::is_directory(path, ignored) ? folders.push_back(path) : run.add_named(path);
  }
  for (const fs::path& folder : folders) run.add_folder(folder);
  return std::move(run).finish();
}

}  // namespace shapeproof
