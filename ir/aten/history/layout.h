// How a tensor lies in memory, which decides whether `view` can merge its axes.
#pragma once

#include "shapeproof/ir/builder.h"

namespace shapeproof::ir::aten {

/// True only if the strides allow it at all sizes. The tensor must have as many elements as `dims`.
bool can_view(Builder& builder, ValueId id, const Shape& dims);

}  // namespace shapeproof::ir::aten
