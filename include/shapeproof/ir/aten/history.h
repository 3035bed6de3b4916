// What is worked out about a PyTorch tensor only when it is asked for, from the operators that made it.
#pragma once

#include "shapeproof/ir/builder.h"

namespace shapeproof::ir {

/// An element of a float tensor. Kernels round in different ways, so one that is not exact may be off in its last bits.
struct KnownFloat {
  double value = 0;
  bool is_exact = true;

  /// Whether the last bits could put it on either side of `boundary`.
  bool may_straddle(double boundary) const;
};

/// The elements in row-major order, if the tensor is small and computed from constants alone.
std::optional<std::vector<KnownFloat>> known_floats(Builder& builder, ValueId id);

/// Where a tensor's elements lie in its storage. The stride of an axis of size 1 may really be another.
struct Placement {
  Shape strides;
  struct InStorage {
    Expr offset;
    Expr capacity;
  };
  std::optional<InStorage> in_storage{};
};

std::optional<Placement> placement_of(Builder& builder, ValueId id);
/// Whether these strides are those of a contiguous tensor, as far as they matter.
Cond is_contiguous(const Shape& dims, const Shape& strides);

/// Whether a failure is about an index that only some random draws give.
bool is_by_chance(const Finding& failure);

}  // namespace shapeproof::ir
