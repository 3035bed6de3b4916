#pragma once

#include "shapeproof/ir/program.h"

namespace shapeproof::ir {

/// The values at which the sizes of a finding entered the program or changed, in program order.
/// Operators that merely hand a size on are left out.
std::vector<ValueId> trace_origins(const Program& program, const Finding& finding);

/// Whether a graph's value is a stored tensor, perhaps rearranged, and is not one that holds sizes or flags.
bool is_weight(const Program& program, ValueId id);

}  // namespace shapeproof::ir
