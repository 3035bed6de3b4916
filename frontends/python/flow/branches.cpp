#include "branches.h"

#include "junction.h"

namespace shapeproof::python {
namespace {

// Cases give the plainest formulas, so the user's own code gets more of them than a library.
constexpr size_t kFewCases = 8;

bool prefers_fork(Context& in) {
  const Source& source = *in.frame().module->source;
  if (source.is_embedded) return false;
  return in.builder.split_count() >= (source.is_installed ? 0 : kFewCases);
}

void run_both(Context& in, Junction& junction, Cond condition, const std::function<Flow()>& then,
              const std::function<Flow()>& otherwise) {
  // A solver that has no work left rules out no arm, and their number would only grow.
  in.budget.spend(in.builder.workspace().solver().work_left() > 0 ? kStepsPerDetour : in.budget.steps_left() + 1);
  in.budget.check_stack();
  note_decision(in, condition.tags());
  const Cond guard = in.builder.guard();
  const Value result = in.frame().result;
  const size_t failures = in.builder.program().failures.size();
  const Moment start = in.heap.now();

  in.builder.set_guard(guard && condition);
  junction.set_aside(then);
  in.heap.restore(start);
  in.frame().result = result;
  in.builder.set_guard(guard && !condition);
  if (in.builder.program().failures.size() == failures || !in.builder.is_unreachable()) junction.set_aside(otherwise);
  for (Path& path : junction.waiting()) path.forked_at = start.time();
}

}  // namespace

Flow branch_on(Context& in, Cond condition, const std::function<Flow()>& then, const std::function<Flow()>& otherwise,
               OnSizes on_sizes) {
  const bool is_on_sizes = is_over_dims(condition);
  const bool can_decide = is_on_sizes ? on_sizes == OnSizes::Split || !prefers_fork(in)
                                      : condition.involves(Role::Index) && in.builder.changes_for_good(condition);
  if (can_decide || in.builder.holds(condition) || in.builder.holds(!condition))
    return decide(in, condition) ? then() : otherwise();
  Junction junction(in);
  run_both(in, junction, condition, then, otherwise);
  return is_on_sizes ? junction.resume_exactly(condition) : junction.resume();
}

Value value_on(Context& in, Cond condition, const std::function<Value()>& then, const std::function<Value()>& otherwise,
               OnSizes on_sizes) {
  Frame& frame = in.frame();
  const Deferred restore([&frame, outer = frame.result] { frame.result = outer; });
  const auto giving = [&frame](const std::function<Value()>& arm) {
    return [&] {
      frame.result = arm();
      return Flow::Next;
    };
  };
  branch_on(in, condition, giving(then), giving(otherwise), on_sizes);
  return frame.result;
}

}  // namespace shapeproof::python
