// The parts of the input that a call names, whether it views them, copies them or writes into them.
#pragma once

#include "families.h"

namespace shapeproof::ir::aten {

/// A tensor with some of the input's elements.
Tensor some_elements(Op& op, Shape dims);

/// Checks `dim` and `index`, and gives the axis.
int64_t selected_axis(Op& op);
/// By `dim`, `start`, `end` and `step`.
Tensor sliced_part(Op& op);

/// Two axes that must differ, counted from the front.
std::pair<int64_t, int64_t> distinct_axes(Op& op, Expr first, Expr second, int64_t rank);
Expr diagonal_length(Op& op, Expr rows, Expr columns, Expr offset);
/// By `offset`, `dim1` and `dim2`.
Shape diagonal_shape(Op& op);

/// By `size`, `stride` and `storage_offset`, which must stay within the input's storage.
Shape strided_shape(Op& op);

}  // namespace shapeproof::ir::aten
