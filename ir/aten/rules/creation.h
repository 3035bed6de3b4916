// What the operators that make a tensor share.
#pragma once

#include "families.h"

namespace shapeproof::ir::aten {

/// A tensor of the row's type and of the argument `size`, or else of the shape of the input.
Tensor new_tensor(Op& op);
/// Outputs a new tensor, in the layout that `memory_format` asks for or that an operator ending in `_like` copies.
void output_new(Op& op, Tensor tensor, Elements elements);
/// What `memory_format` means for a tensor of this rank. None and `preserve_format` give `preserved`.
Strides stated_format(Op& op, int64_t rank, Strides preserved);

/// The argument `stride`, which must have a number for each of `size`.
Shape stated_strides(Op& op);
/// Whether a stride of 0 shows one element many times, which kernels refuse to write into.
Cond repeats_elements(const Shape& dims, const Shape& strides);
constexpr const char* kRepeatingStrides = "a stride of 0 is not modelled";

}  // namespace shapeproof::ir::aten
