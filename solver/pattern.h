#pragma once

#include "shapeproof/solver/solution_set.h"

namespace shapeproof {

/// The shortest description found of a set of values: ranges, lists, or residues with a few exceptions.
std::optional<Description> describe_runs(Symbol symbol, const std::vector<Interval>& runs);

}  // namespace shapeproof
