// Arithmetic that other operators contain.
#pragma once

#include "families.h"

namespace shapeproof::ir::aten {

/// Combines the arguments `self` and `other`, and follows the values of int64 and bool.
void output_combined(Op& op, Binary kind);
/// `a != b`, for tensors of one type.
Tensor differing(Op& op, const Tensor& a, const Tensor& b);

}  // namespace shapeproof::ir::aten
