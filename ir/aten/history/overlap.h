// Whether what an operator writes lies in memory that it also reads.
#pragma once

#include "../op.h"

namespace shapeproof::ir::aten {

constexpr const char* kMayOverlap = "it fails if what is written in place overlaps what is read";

/// Whether the two may be views of one tensor.
bool may_overlap(Builder& builder, ValueId a, ValueId b);

/// Nothing if they depend on the kernel. That of an axis of size 1 may really be another.
std::optional<Shape> strides_of(Builder& builder, ValueId id);

/// PyTorch's elementwise kernels refuse to write into a tensor of which several elements are one in memory.
void require_distinct_elements(Op& op, ValueId written);

/// PyTorch's elementwise kernels refuse to write into a view while they read another of part of the same memory.
void require_no_overlap(Op& op, ValueId written, ValueId read);

}  // namespace shapeproof::ir::aten
