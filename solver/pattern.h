#pragma once

#include "shapeproof/solver/solution_set.h"

namespace shapeproof {

/// A description this long is not worth trying to better.
constexpr size_t kShortEnough = 48;

/// The shortest description found of a set of values: ranges, lists, or residues with a few exceptions.
std::optional<Description> describe_runs(Symbol symbol, const std::vector<Interval>& runs);

}  // namespace shapeproof
