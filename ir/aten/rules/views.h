// The few ways to view a tensor, which many operators spell differently.
#pragma once

#include "families.h"

namespace shapeproof::ir::aten {

/// The same elements in the same order. `dims` must hold as many.
void output_reshaped(Op& op, ValueId source, Shape dims);
/// `order` has the source's axis for each of the result's.
void output_permuted(Op& op, ValueId source, std::vector<int64_t> order);
/// The source must broadcast to `dims`.
void output_expanded(Op& op, ValueId source, Shape dims);
/// `count` elements of an axis from `start` on, which must be there.
void output_narrowed(Op& op, ValueId source, int64_t axis, Expr start, Expr count);
/// Drops an axis. The index must be valid, and is negative from the end.
void output_selected(Op& op, ValueId source, int64_t axis, Expr index);

}  // namespace shapeproof::ir::aten
