// How a tensor lies in memory, which decides whether `view` can merge its axes.
#pragma once

#include "shapeproof/ir/builder.h"

namespace shapeproof::ir::aten {

/// True only if the strides allow it at all sizes. The tensor must have as many elements as `dims`.
bool can_view(Builder& builder, ValueId id, const Shape& dims);
/// Nothing unless every kernel lays the tensor out in one order, without gaps.
std::optional<Shape> dense_strides_of(Builder& builder, ValueId id);
/// Whether each layout that `other` may have is one that `id` may have.
bool has_layouts_of(Builder& builder, ValueId id, ValueId other);

}  // namespace shapeproof::ir::aten
