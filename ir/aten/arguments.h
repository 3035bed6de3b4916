// What the rules for PyTorch's operators share. Inputs come in ATen's order; a number or a list of numbers is a
// small tensor, so that it may be symbolic, and None is an absent input.
#pragma once

#include "../onnx/shared.h"
#include "families.h"

namespace shapeproof::ir::aten {

bool is_integral(DType type);
bool is_floating(DType type);
bool is_complex(DType type);
/// The type of a complex number's parts. Any other type stays.
DType as_real(DType type);
/// PyTorch's type promotion over these inputs, in which scalars count only if they are of a higher kind.
DType promoted_type(Op& op, std::initializer_list<size_t> inputs);
DType promoted(DType a, DType b);
/// For kernels that do not promote.
DType same_type(Op& op, DType a, DType b);
void require_floating(Op& op, const Tensor& x);

bool flag_at(Op& op, size_t input);
/// A valid axis, counted from the front. A scalar counts as having one axis.
int64_t axis_of(Op& op, Expr axis, int64_t rank);
int64_t axis_at(Op& op, size_t input, int64_t rank);
/// For each axis, whether an input lists it. An absent or empty list stands for all.
std::vector<bool> axes_at(Op& op, size_t input, int64_t rank);
/// One number for each of `count` axes, where a single one stands for all.
Shape per_axis(Op& op, size_t input, int64_t count, const char* role);
/// The inputs from `first` on.
std::vector<const Tensor*> tensors_from(Op& op, size_t first);

/// A result that is contiguous whatever the inputs are.
void output_contiguous(Op& op, Tensor&& tensor);
/// PyTorch's kernels disagree about empty tensors.
void abandon_if_empty(Op& op, const Shape& dims);

}  // namespace shapeproof::ir::aten
