#include "examine.h"

#include <algorithm>

#include "../confirm/repro.h"
#include "../diagnostics/unchecked.h"
#include "../system/parallel.h"
#include "shapeproof/frontends/onnx.h"
#include "shapeproof/frontends/paths.h"

namespace shapeproof {
namespace {

namespace fs = std::filesystem;

void follow_up(const Input& input, Diagnostic& diagnostic, const FollowUp& wanted) {
  if (wanted.confirm) diagnostic.confirmation = confirm(input, diagnostic, *wanted.confirm);
  try {
    if (wanted.wants_repro) diagnostic.repro = repro_script(input, diagnostic);
    if (wanted.wants_replay) diagnostic.replay = counterexample_replay(input, diagnostic);
  } catch (const ir::InputError& error) {
    diagnostic.help.push_back(std::string("this failure cannot be written to a file: ") + error.what());
  }
}

/// Freeing an analysis takes a tenth of its time, and the process usually ends next. So that waits for the next one.
void free_later(std::unique_ptr<FileCheck> check) {
  static auto& last = *new std::unique_ptr<FileCheck>;
  last = std::move(check);
}

/// Of the run as it is declared, before a search for fixes adds others.
pipeline::Coverage statements_run_by(FileCheck& check) {
  if (!check.input() || !check.input()->users_script()) return {};
  check.analysis();
  return check.input()->script()->coverage();
}

/// Nothing if there is a base, and the change does not reach the file.
std::optional<FileReport> report_on(const CheckRun& run, const SelectedFile& file, FileCheck& check) {
  const Edits edits = run.options.edits;
  std::optional<FileReport> report = run.change ? run.change->report(file, check, edits) : check.report(edits);
  if (!report) return report;
  for (Diagnostic& diagnostic : report->diagnostics) {
    if (diagnostic.is_break) follow_up(*check.input(), diagnostic, run.options.follow_up);
  }
  return report;
}

Examined examine(const CheckRun& run, const SelectedFile& file, bool is_alone) {
  const fs::path& path = file.path;
  if (file.trouble) return {file, unreadable(path, *file.trouble)};
  Examined result{.file = file, .files = run.change ? run.files.watched() : run.guard.watch(run.files)};
  std::optional<FileReport> report;
  try {
    result.declared = declarations_for(file, run.projects.of(path.parent_path()), run.flags);
    auto check = std::make_unique<FileCheck>(result.files, path, result.declared, file.is_named);
    if (const Input* input = check->input())
      std::ranges::transform(input->parts, std::back_inserter(result.parts), config::real_path);
    if (run.change) result.coverage = statements_run_by(*check);
    report = report_on(run, file, *check);
    result.is_input = check->input() != nullptr;
    if (is_alone) free_later(std::move(check));
  } catch (const ir::InputError& error) {
    if (!run.change || file.is_named || run.change->reaches(file, result.files))
      report = unreadable(path, error.what());
  } catch (const std::exception& error) {
    result.lacked_memory = dynamic_cast<const std::bad_alloc*>(&error) != nullptr;
    report = unreadable(path, cause_of(error));
  }
  result.is_reached = report.has_value();
  result.report = std::move(report).value_or(skipped(path, "the change does not reach it"));
  if (file.command) result.report.command = file.command->texts();
  result.is_input |= file.is_named || result.report.verdict != Verdict::Skipped;
  return result;
}

size_t jobs_for(const CheckRun& run, const std::vector<SelectedFile>& files) {
  // Moved files are paired with deleted ones in order, and a replay may take all of the memory or the GPU.
  const auto is_new = [&](const SelectedFile& file) {
    return !file.command && !run.change->base().files().is_file(file.path);
  };
  if ((run.change && std::ranges::any_of(files, is_new)) || run.options.follow_up.confirm) return 1;
  return run.options.jobs > 0 ? run.options.jobs : usable_cores();
}

}  // namespace

std::vector<Examined> examine_all(const CheckRun& run, const std::vector<SelectedFile>& files) {
  std::vector<Examined> all(files.size());
  const size_t jobs = jobs_for(run, files);
  in_parallel(files.size(), jobs, [&](size_t index) {
    const onnx::HoldOffForks working;
    all[index] = examine(run, files[index], files.size() == 1);
  });
  const bool were_crowded = std::min(jobs, files.size()) > 1;
  for (size_t index = 0; index < files.size(); ++index) {
    if (were_crowded && all[index].lacked_memory) all[index] = examine(run, files[index], false);
  }
  return all;
}

}  // namespace shapeproof
