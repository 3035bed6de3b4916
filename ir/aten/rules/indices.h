// What reading and writing at a tensor of indices share.
#pragma once

#include "families.h"

namespace shapeproof::ir::aten {

/// The shape, where a scalar counts as a vector of one element.
Shape at_least_vector(const Tensor& x);

void require_index_type(Op& op, const Tensor& indices);
/// For the older kernels, which take no int32.
void require_long_indices(Op& op, const Tensor& indices);
void require_mask_type(Op& op, const Tensor& mask);

/// Checks `dim` and an `index` that lists positions along it, as `index_select` has them. Gives the axis.
int64_t listed_axis(Op& op);
/// Checks `dim` and an `index` with a position for each element, as `gather` has them.
void check_element_indices(Op& op);

/// How many elements are not 0. Two uses of one tensor count as many.
Expr nonzero_count(Op& op, ValueId id);
/// How many elements a mask picks, once it is broadcast to `dims`.
Expr picked_count(Op& op, ValueId mask, const Shape& dims);

/// Outputs the positions of the input's elements that are not 0, as a vector for each axis.
void find_nonzero_by_axis(Op& op);

/// What `x[a, :, b]` picks.
struct Picks {
  Shape dims;
  size_t index_rank = 0;  ///< Of the shape to which the indices broadcast.
};
/// Checks `indices`, which index the input's axes in order, and in which None stands for `:`.
Picks picks_of(Op& op);

/// What a result depends on. It is as good an index as the elements that it comes from, however they were picked.
Source source_of_picked(Op& op);

}  // namespace shapeproof::ir::aten
