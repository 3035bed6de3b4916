// The pieces of rules that several of ONNX's families use.
#pragma once

#include "../tensors/tensors.h"
#include "families.h"

namespace shapeproof::ir {

/// One output with the type and shape of the first input.
void same_shape(Op& op);

/// Gathers from input 0 at the indices of input 1.
Tensor gathered_along(Op& op, int64_t axis);

Shape gemm_shape(Op& op, size_t a, size_t b, size_t c);
/// `x` is channels-first; the other arguments are input numbers.
Shape convolution_shape(Op& op, const Shape& x, const Shape& weights, size_t bias);
Shape pooled_shape(Op& op, const Shape& x);
Shape globally_pooled_shape(Op& op, const Shape& x);
Shape channels_first(const Shape& dims);
Shape channels_last(const Shape& dims);

/// Requires `width` to split evenly, and returns the size of one head.
Expr head_size(Op& op, Expr width, Expr heads);

}  // namespace shapeproof::ir
