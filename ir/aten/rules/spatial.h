// What the operators share that work on the last axes of a batch with channels: sequences, images or volumes.
#pragma once

#include "families.h"

namespace shapeproof::ir::aten {

/// The digit in the operator's name, as in `conv2d`.
int64_t spatial_axes(const Op& op);
/// The input, which may lack its batch axis.
const Tensor& spatial_input(Op& op, int64_t axes);
/// Requires every axis of the input from this one on to have elements. It is negative from the end.
void require_nonempty_from(Op& op, int64_t axis);

/// One number for each axis, or one for all of them.
Shape per_axis_at_least(Op& op, Name name, int64_t axes, int64_t least);
/// For the operators that let no list of one stand for more.
Shape exactly_per_axis(Op& op, Name name, int64_t axes, int64_t least);

/// How far a dilated kernel reaches.
inline Expr extent_of(Expr kernel, Expr dilation) { return dilation * (kernel - 1) + 1; }

/// The layout that a kernel over this many axes gives to a result of this shape.
Strides spatial_strides(Op& op, int64_t axes, const Shape& result);
/// For a kernel that knows channels-last only at another rank.
void doubt_channels_last(Op& op, int64_t rank);
/// A result of the row's type that derives from the input, and whose values are not followed.
void output_from_input(Op& op, Shape dims, Elements elements, Strides strides);

}  // namespace shapeproof::ir::aten
