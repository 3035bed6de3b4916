#include "gaps.h"

#include "exceptions.h"

namespace shapeproof::python {

void mark(Context& in, const char* name) {
  in.builder.define(std::make_shared<ir::Call>(name, in.stack.site(), ir::Dialect::Torch), {}, 0,
                    [] { return std::vector<ir::Value>{}; });
}

Value Gaps::use(const Unknown* unknown) {
  if (unknown->is_unreadable)
    in_.exceptions.raise(in_.exceptions.make("ValueError"_n, in_.heap.make_str(unknown->reason)), unknown->tags);
  doubt(unknown);
  in_.heap.set(*unknown, &Unknown::is_named, false);
  if (is_excused_by_import(unknown)) {
    in_.builder.program().assumptions.push_back("the calls that " + importing_.subject->name +
                                                " makes to other packages on import return");
  } else if (!is_importing_installed()) {
    // We take it that importing an installed library works.
    report(unknown);
  }
  const bool is_partly_known =
      unknown->is_float || unknown->is_text || unknown->integers || !unknown->alternatives.empty();
  if (unknown->held_as.is_empty() && !is_partly_known) return unknown;
  // What comes of it may be anything.
  const Unknown* result = in_.heap.make_unknown(
      unknown->reason,
      {.problem = unknown->problem, .is_harmless = unknown->is_harmless, .is_reported = unknown->is_reported});
  in_.heap.set(*result, &Object::attributes, unknown->attributes);
  return result;
}

void Gaps::report(const Unknown* unknown) {
  if (unknown->is_reported) return;
  in_.heap.set(*unknown, &Unknown::is_reported, true);
  in_.budget.spend(kStepsPerDetour);
  mark(in_, "python");
  const size_t count = in_.builder.program().gaps.size();
  // It is reported once, and may be used on other paths too.
  const Deferred restore([&, guard = in_.builder.guard()] { in_.builder.set_guard(guard); });
  in_.builder.set_guard(true);
  in_.builder.unsure_if(true, unknown->problem, {"{}", {unknown->reason}});
  if (in_.builder.program().gaps.size() > count) in_.builder.program().gaps.back().causes = unknown->tags;
}

void Gaps::give_up(const Unknown* cause) {
  in_.budget.spend(kStepsPerDetour);
  throw Unfollowed{use(cause).unknown()};
}

void Gaps::give_up(std::string reason) { give_up(in_.heap.make_unknown(std::move(reason))); }

void Gaps::give_up_at(Budget::Limit limit) {
  using enum Budget::Limit;
  constexpr ir::Problem kProblem = ir::Problem::AnalysisLimit;
  switch (limit) {
    case Stack: give_up(in_.heap.make_unknown("the calls or the values nest too deeply", kProblem));
    case Items: give_up(in_.heap.make_unknown("a list grows beyond a million items", kProblem));
    case Text: give_up(in_.heap.make_unknown("a string grows beyond 4 MiB", kProblem));
    case Steps: break;
  }
  mark(in_, "step");
  in_.builder.set_guard(true);
  in_.builder.unsure_if(true, kProblem, {"stopped here, after the whole budget of steps"});
  throw Halt{};
}

/// What is not followed on one path is forgotten on all that it had begun.
const Unknown* Gaps::give_up_paths(size_t first, Cond guard, const Unknown* cause) {
  if (in_.paths.count() == first && in_.builder.guard().is(guard)) return cause;
  in_.paths.take(first, [](const Path& path) { return path.flow != Flow::Exit; });
  for (const Path& ended : in_.paths.since(first)) guard = guard && !ended.guard;
  in_.builder.set_guard(guard);
  in_.heap.set(*cause, &Unknown::is_reported, false);
  return use(cause).unknown();
}

void Gaps::guess(std::string doubt) { guess_ = {in_.heap.make_unknown(std::move(doubt)), operator_count()}; }

/// A module of the project may use what is harmless, until it gets to run tensor code or to see the sizes.
bool Gaps::is_excused_by_import(const Unknown* unknown) const {
  const Module* module = importing_.subject;
  return module && !module->source->is_installed && unknown->is_harmless && !module->sees_sizes &&
         operator_count() == importing_.operators;
}

}  // namespace shapeproof::python
