// Checking tensors that serve as indices. Only the user's data is trusted; what an operator made has to fit.
#pragma once

#include "../op.h"

namespace shapeproof::ir::aten {

/// Requires every element of a tensor to lie in `lowest .. size - 1`.
void require_positions(Op& op, ValueId id, Expr size, Expr lowest);
/// Requires every element of a tensor to be one of `classes`, or else `ignored`.
void require_labels(Op& op, ValueId id, Expr classes, Expr ignored);

/// Indices among `count` that an operator chose. With `has_all`, each of them is there.
Tensor chosen_positions(Shape dims, Expr count, bool has_all = false);

}  // namespace shapeproof::ir::aten
