// Leaps over a stretch of a loop's iterations that all go the same way, however many there are.
//
// An Invariant is proved for the stretch, whose obligations are checked once, for a symbolic index. The state is then
// set to that at the start of its last iteration, and the loop goes on as usual. That iteration makes exact again what
// each one sets afresh, and the next finds out what has ended the stretch: the end of the loop, a short batch, or the
// epoch in which something is switched on.
#pragma once

#include "loop.h"
#include "study.h"

namespace shapeproof::python {

/// The steps that may be spent on running each iteration, so as not to lose whole objects.
constexpr int64_t kWorthOfObjects = 12'000'000;

struct Leap {
  std::optional<Flow> flow{};  ///< Set if it leapt, and Next unless every path has left the loop.
  int64_t affordable = 0;      ///< If not, this many iterations are better run one by one.
};

/// In steps, with operators and the solver counted by the time that they take.
int64_t cost_so_far(Context& in);

Leap leap_ahead(Context& in, Loop& loop, LoopCount& count, Hindsight& hindsight);

}  // namespace shapeproof::python
