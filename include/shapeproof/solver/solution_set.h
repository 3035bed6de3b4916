// Says which points satisfy a condition, as simply as we can.
#pragma once

#include <string>
#include <vector>

#include "shapeproof/solver/solver.h"

namespace shapeproof {

/// A condition that is equivalent to the original over the symbols' ranges, and its text.
struct Description {
  Cond condition;
  std::string text;                   ///< With the symbols' own names.
  std::optional<std::string> python;  ///< Absent if integer Python cannot express it.
};

Description describe(Solver& solver, Cond condition);

/// The values of its only symbol at which `condition` holds, as runs, if the range can be enumerated.
std::optional<std::vector<Interval>> satisfying_runs(Cond condition, Symbol symbol);

}  // namespace shapeproof
