// What the operators that work element by element share.
#pragma once

#include <cmath>

#include "families.h"

namespace shapeproof::ir::aten {

/// The operands broadcast, and the row gives the type.
void elementwise(Op& op);
/// The same for an operator that is made of others, whose order of operands decides the layout.
void composed_elementwise(Op& op);

/// Requires a number to fit a tensor's type, as PyTorch does wherever it stores one.
void require_fits(Op& op, Name number, DType type);
/// Requires a number to lie in a closed range. One that data decides is taken to.
void require_within(Op& op, Name number, double least, double most = HUGE_VAL);

}  // namespace shapeproof::ir::aten
