// What an operator leaves to chance, or to whatever was in memory. A replay needs it settled.
#pragma once

#include "operator.h"

namespace shapeproof::runner::aten {

/// Whether its last result is positions along an axis of its first argument, as that of `sort` is.
bool chooses_positions(const Operator& op);

/// Puts the counterexample's draw, or else harmless values, into the results.
void settle_chance(const Operator& op, const Call& call, Values& outputs);

}  // namespace shapeproof::runner::aten
