// What a mask says about the elements that it lets through, as in `where(x < 8, x, log(x))`.
#pragma once

#include "../op.h"

namespace shapeproof::ir::aten {

/// Bounds on a tensor of integers at the positions where `mask` is set, or else where it is not.
std::optional<Extremes> extremes_where(Builder& builder, ValueId id, ValueId mask, bool is_set);

}  // namespace shapeproof::ir::aten
