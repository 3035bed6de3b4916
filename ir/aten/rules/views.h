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

/// For a call that fails unless the strides let `view` give this shape.
void doubt_view(Op& op, ValueId source, const Shape& dims);
/// `view(dtype)`.
void view_as_type(Op& op);
/// The shape that `atleast_1d`, `atleast_2d` or `atleast_3d` gives.
Shape with_least_rank(Shape dims, int64_t rank);

}  // namespace shapeproof::ir::aten
