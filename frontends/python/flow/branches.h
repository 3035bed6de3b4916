// Taking one of two ways. The sizes split the case; data, chance and a loop's index fork the path.
#pragma once

#include "../context/context.h"
#include "../context/decisions.h"

namespace shapeproof::python {

/// Whether a branch on the sizes may fork too, once there are many cases.
enum class OnSizes : uint8_t { Split, MayFork };

Flow branch_on(Context& in, Cond condition, const std::function<Flow()>& then, const std::function<Flow()>& otherwise,
               OnSizes on_sizes);
Value value_on(Context& in, Cond condition, const std::function<Value()>& then, const std::function<Value()>& otherwise,
               OnSizes on_sizes);

/// Runs one of two statements or two expressions, or both.
template <class Then, class Otherwise>
auto either(Context& in, Cond condition, const Then& then, const Otherwise& otherwise,
            OnSizes on_sizes = OnSizes::Split) -> decltype(then()) {
  if (!condition.node()) return decide(in, condition) ? then() : otherwise();
  if constexpr (std::is_same_v<decltype(then()), Flow>) {
    return branch_on(in, condition, then, otherwise, on_sizes);
  } else {
    return value_on(in, condition, then, otherwise, on_sizes);
  }
}

constexpr int kMaxForksInStep = 40;

/// Runs a step of C++ code. If that meets a decision that goes both ways before it has changed anything, it is run
/// again for each way.
template <class Step>
Value retrying(Context& in, const Step& step, int forks_left = kMaxForksInStep) {
  const size_t writes = in.heap.write_count();
  const size_t unknowns = in.builder.program().opaque_origins.size();
  try {
    return step();
  } catch (const ir::Undecided& undecided) {
    // One that is about an unknown of the step's own making would come up anew each time.
    const auto& origins = in.builder.program().opaque_origins;
    if (in.heap.write_count() != writes ||
        (origins.size() > unknowns && mentions(undecided.condition, origins.rbegin()->first)) || forks_left == 0 ||
        in.builder.holds(undecided.condition) || in.builder.holds(!undecided.condition))
      throw;
    const std::function<Value()> again = [&] { return retrying(in, step, forks_left - 1); };
    return value_on(in, undecided.condition, again, again, OnSizes::Split);
  }
}

}  // namespace shapeproof::python
