// Comparing shapes, and naming some of their axes.
#pragma once

#include "families.h"

namespace shapeproof::ir::aten {

Cond are_same_shapes(const Shape& a, const Shape& b);
/// Distinct axes of a shape, counted from the front. Unlike in a reduction, a scalar has none.
std::vector<int64_t> axes_among(Op& op, const Shape& dims, const Shape& stated);
Shape without_axes(const Shape& dims, const std::vector<int64_t>& axes);

}  // namespace shapeproof::ir::aten
