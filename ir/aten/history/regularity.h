// Whether a matrix suits an operator that raises on a singular one, going by how it was made.
#pragma once

#include "../op.h"

namespace shapeproof::ir::aten {

/// Each leaves a gap unless that shows. A form that ends in `_ex` raises only if it is asked to check.
void require_invertible(Op& op, ValueId matrices);
void require_positive_definite(Op& op, ValueId matrices);

}  // namespace shapeproof::ir::aten
