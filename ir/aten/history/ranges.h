// Bounds on the elements of float tensors, for the operators that take probabilities and for casts to indices.
#pragma once

#include "../op.h"
#include "shapeproof/ir/aten/origins.h"

namespace shapeproof::ir::aten {

/// Of the result of `add`, `sub`, `mul`, `div` or `pow`.
FloatRange arithmetic_range(std::string_view op, FloatRange a, FloatRange b);
/// From the last few operators alone, so that it comes to rest in a loop.
FloatRange traced_range(Builder& builder, ValueId id);
/// Exact where the elements are known.
FloatRange float_range(Builder& builder, ValueId id);
/// The value of every element, if that is exactly one integer, and so small that every type of floats holds it.
std::optional<int64_t> sole_integer(Builder& builder, ValueId id);

/// For every pair of elements of two tensors of floats, whether the first is less than the second, or `or_equal` to it.
/// Nothing unless their bounds decide that.
std::optional<bool> are_all_less(Builder& builder, ValueId first, ValueId second, bool or_equal);

/// Requires the elements of an argument to be at least 0 and at most `most`. `role` names them in the message.
void require_weights(Op& op, Name name, double most, const char* role);

}  // namespace shapeproof::ir::aten
