#include "junction.h"

#include <ranges>

#include "../context/evaluator.h"
#include "merge.h"

namespace shapeproof::python {
namespace {

/// Two guards that exclude each other, as what they share and what each has alone.
struct Parting {
  Cond shared;
  Cond first;
  Cond second;
};

Parting parting_of(Cond a, Cond b) {
  std::vector<Cond> shared;
  std::vector<Cond> first;
  std::vector<Cond> second = conjuncts(b);
  for (const Cond part : conjuncts(a))
    (std::erase_if(second, [&](Cond other) { return other.is(part); }) > 0 ? shared : first).push_back(part);
  return {all_of(shared), all_of(first), all_of(second)};
}

}  // namespace

void Junction::wait(Flow flow, Value result) {
  // The state of one that has ended is of no use, and would keep the journal growing.
  in_.paths.add({flow, in_.builder.guard(), flow == Flow::Exit ? Moment() : in_.heap.now(), result});
}

/// One that nothing can catch is reported at once, so that what follows is not held to depend on it. Python itself
/// catches two classes.
void Junction::wait_or_report(const Object* exception) {
  const auto is_a = [&](const char* type) { return in_.exceptions.is_a(exception, type); };
  if (in_.stack.has_handlers() || is_a("StopIteration") || is_a("AttributeError")) return wait(Flow::Raise, exception);
  set_aside([&] {
    in_.evaluator.report_uncaught(exception);
    return Flow::Exit;
  });
}

/// A failure for some draw rules out those sizes on every path.
void Junction::drop_unreachable() {
  in_.paths.take(first_, [&](const Path& path) {
    in_.builder.set_guard(path.guard);
    return in_.builder.is_unreachable();
  });
}

void Junction::enter(const Path& path) {
  in_.heap.restore(path.state);
  in_.builder.set_guard(path.guard);
  in_.frame().result = path.flow == Flow::Raise ? Value() : path.result;
}

void Junction::lead_through(const std::function<Flow(Flow, const Object*)>& step) {
  const auto is_leaving = [](const Path& path) { return path.flow != Flow::Yield && path.flow != Flow::Exit; };
  for (const Path& path : in_.paths.take(first_, is_leaving)) {
    enter(path);
    if (in_.builder.is_unreachable()) continue;
    set_aside([&] { return step(path.flow, path.flow == Flow::Raise ? path.result.object() : nullptr); });
  }
}

bool Junction::merge(const std::vector<Path>& paths) {
  enter(paths.back());
  const uint32_t forked_at = std::ranges::min(paths, {}, &Path::forked_at).forked_at;
  bool is_exact = true;
  for (const Path& other : paths | std::views::reverse | std::views::drop(1)) {
    const auto [shared, others, own] = parting_of(other.guard, in_.builder.guard());
    in_.builder.set_guard(shared);
    if (!others.is(!own) && !in_.builder.holds(others || own)) in_.builder.set_guard(shared && (others || own));
    const Merged merged = merge_paths(in_, others, other.state, forked_at, other.result, in_.frame().result);
    in_.frame().result = merged.result;
    is_exact = is_exact && merged.is_exact;
  }
  // The paths that are missing have failed, and the builder knows that the run does not take them.
  if (waiting().empty()) in_.builder.set_guard(guard_);
  return is_exact;
}

Flow Junction::resume() {
  if (waiting().empty()) {
    in_.builder.set_guard(guard_);
    throw ir::PathEnds{};
  }
  const Path nearest = std::ranges::min(waiting(), {}, &Path::flow);
  const std::vector<Path> paths = in_.paths.take(first_, [&](const Path& path) {
    return path.flow == nearest.flow && (path.flow != Flow::Raise || path.result.object() == nearest.result.object());
  });
  if (nearest.flow == Flow::Exit) {
    in_.builder.set_guard(guard_);
    throw Halt{};
  }
  merge(paths);
  if (nearest.flow == Flow::Raise) throw Raise{nearest.result.object()};
  return nearest.flow;
}

Flow Junction::resume_exactly(Cond condition) {
  const std::span<const Path> all = waiting();
  if (all.size() < 2) return resume();
  if (all.size() == 2 && all[0].flow == all[1].flow && all[0].flow < Flow::Raise) {
    const std::vector<Path> both = in_.paths.take(first_, [](const Path&) { return true; });
    if (merge(both)) return both[0].flow;
    for (const Path& path : both) in_.paths.add(path);
  }
  in_.builder.set_guard(guard_);
  in_.builder.branch(condition);
  drop_unreachable();
  return resume();
}

Flow run_then(Context& in, const std::function<Flow()>& body, bool may_catch,
              const std::function<Flow(Flow, const Object*)>& after) {
  Junction junction(in);
  std::optional<Flow> flow = Flow::Raise;
  const Object* raised = in.exceptions.intercept([&] { flow = junction.follow(body); }, may_catch);
  if (flow) return flow == Flow::Yield ? Flow::Yield : after(*flow, raised);
  junction.lead_through(after);
  return junction.resume();
}

Value value_or_else(Context& in, const std::function<Value()>& body, const char* type, Value fallback) {
  Frame& frame = in.frame();
  const Deferred restore([&frame, outer = frame.result] { frame.result = outer; });
  const auto ask = [&] {
    frame.result = body();
    return Flow::Next;
  };
  run_then(in, ask, false, [&](Flow /*flow*/, const Object* raised) {
    if (raised && !in.exceptions.is_a(raised, type)) throw Raise{raised};
    if (raised) frame.result = fallback;
    return Flow::Next;
  });
  return frame.result;
}

}  // namespace shapeproof::python
