#include "shapeproof/ir/uniform_draw.h"

#include <algorithm>
#include <cmath>

namespace shapeproof::ir {

Cond UniformDraw::is_below(double limit) const {
  const double share = (limit - lo) / (hi - lo);
  if (!(share > 0 && share < 1)) return share >= 1;
  return part < std::clamp(static_cast<int64_t>(std::ceil(share * kParts)), int64_t{1}, kParts - 1);
}

UniformDraw draw_uniformly(Builder& builder, double lo, double hi) {
  return {builder.draw(0, UniformDraw::kParts - 1, UniformDraw::kParts), lo, hi};
}

}  // namespace shapeproof::ir
