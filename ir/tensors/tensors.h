// The operations on tensors from which the rules of both dialects are built.
#pragma once

#include "../op.h"
#include "arithmetic.h"

namespace shapeproof::ir {

/// Up to here a float holds every integer.
constexpr int64_t kExactInFloat = (1 << 24) - 1;

using ElementMap = std::function<std::optional<Scalar>(const Scalar&)>;
/// A tensor of the same shape, with a function of each element that is followed.
Tensor mapped(Op& op, const Tensor& x, DType type, const ElementMap& function);
Tensor cast_to(Op& op, const Tensor& x, DType type);
/// The source of integers made from `data` and `other`. Data that picks among positions counts them.
Source mixed_source(Op& op, const Tensor& data, const Tensor& other, bool picks);
/// Broadcasts two tensors of one type, and follows their values.
Tensor combined(Op& op, Binary kind, const Tensor& a, const Tensor& b);

/// A tensor of shape `dims` whose elements are taken from `from`, at the coordinates that `source_of` gives.
/// `takes_all` says that every element is used, so that the extremes carry over exactly.
using CoordinateMap = std::function<Coordinates(const Coordinates&)>;
Tensor rearranged(Op& op, const Tensor& from, Shape dims, const CoordinateMap& source_of, bool takes_all);
/// The same elements in the same order.
Tensor reshaped(Op& op, const Tensor& from, Shape dims);
/// Requires a target to hold the elements of `x`, and works out its -1. With `zero_copies`, a 0 keeps that axis of `x`.
Shape resolved_target(Op& op, const Tensor& x, const Shape& requested, bool zero_copies);
/// `x` must broadcast to `dims`.
Tensor expanded(Op& op, const Tensor& x, Shape dims);

Tensor concatenated(Op& op, const std::vector<const Tensor*>& parts, int64_t axis);
Tensor slice_along(Op& op, const Tensor& from, int64_t axis, Expr start, Expr count, Expr step = 1);
/// `from[start:end:step]` along an axis.
Tensor slice_axis(Op& op, const Tensor& x, int64_t axis, Expr start, Expr end, Expr step);
/// Requires `sizes` to be a partition of the axis.
std::vector<Tensor> split_along(Op& op, const Tensor& from, int64_t axis, const std::vector<Expr>& sizes);

/// Requires every element of `indices` to lie in `lowest .. size - 1`, unless they come from data.
void require_indices(Op& op, const Tensor& indices, Expr size, Expr lowest);

Shape matmul_shape(Op& op, const Shape& a, const Shape& b);
Shape einsum_shape(Op& op, const std::string& equation, const std::vector<Shape>& operands);

}  // namespace shapeproof::ir
