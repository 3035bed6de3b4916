#pragma once

#include "shapeproof/ir/builder.h"

namespace shapeproof::ir {

/// A random float. The solver has only integers, so it is held as the one of many equal parts in which it lies.
struct UniformDraw {
  static constexpr int64_t kParts = int64_t{1} << 40;

  Expr part;
  double lo = 0;
  double hi = 1;

  /// It is as good as never equal to a number.
  Cond is_below(double limit) const;
};

/// `lo` must be less than `hi`.
UniformDraw draw_uniformly(Builder& builder, double lo, double hi);

}  // namespace shapeproof::ir
