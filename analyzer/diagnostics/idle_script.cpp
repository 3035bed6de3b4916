#include "idle_script.h"

#include <algorithm>

namespace shapeproof {
namespace {

/// Making a tensor checks nothing, and computing with one does. Beside a model, the top level only makes constants.
bool computes(const ir::Program& program, bool has_model) {
  const auto was_made = [&](ir::ValueId id) {
    return id != ir::kAbsent && !program.operations[program.values[id].producer].inputs.empty();
  };
  return std::ranges::any_of(program.operations, [&](const ir::Operation& one) {
    return (!has_model || one.call->site.caller) && std::ranges::any_of(one.inputs, was_made);
  });
}

}  // namespace

void skip_if_idle(FileReport& report, const Input& input, const Analysis& analysis) {
  using pipeline::Activity;
  if (report.verdict == Verdict::Breaks || !input.users_script()) return;
  const Activity activity = input.script()->activity();
  // What was not followed may have done anything, unless it was only needed to define a function or a class.
  if (activity == Activity::Runs || (activity == Activity::SetsUp && report.verdict != Verdict::Proved)) return;
  const std::filesystem::path& script = input.users_script()->path;
  const bool has_model = !pipeline::module_classes_in(input.files, script).empty();
  const auto does_work = [&](const ir::Program& program) { return computes(program, has_model); };
  // A module that it imports may do the work.
  if (!analysis.dims().empty() || std::ranges::any_of(analysis.cases(), does_work)) return;
  report = {.path = report.path,
            .verdict = Verdict::Skipped,
            .pipeline = report.pipeline,
            .scope = (script == input.path ? "it" : script.string()) +
                     " only defines things; to check a model, add --build 'Net()' --input batch,3,height,width, "
                     "or run `shapeproof init`",
            .command = report.command};
}

}  // namespace shapeproof
