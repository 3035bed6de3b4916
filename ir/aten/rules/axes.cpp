#include "axes.h"

#include <algorithm>

namespace shapeproof::ir::aten {

Cond are_same_shapes(const Shape& a, const Shape& b) {
  Cond all = a.size() == b.size();
  for (size_t axis = 0; axis < std::min(a.size(), b.size()); ++axis) all = all && a[axis] == b[axis];
  return all;
}

std::vector<int64_t> axes_among(Op& op, const Shape& dims, const Shape& stated) {
  const int64_t rank = std::ssize(dims);
  std::vector<int64_t> axes;
  for (const Expr each : stated) {
    const int64_t number = op.builder().fix(each);
    if (number < -rank || number >= rank)
      op.fail(Problem::IndexOutOfRange, "there is no axis {} in the shape {}", each, dims);
    const int64_t axis = number < 0 ? number + rank : number;
    if (std::ranges::count(axes, axis) > 0) op.fail(Problem::InvalidArgument, "axis {} is named twice", axis);
    axes.push_back(axis);
  }
  return axes;
}

Shape without_axes(const Shape& dims, const std::vector<int64_t>& axes) {
  Shape left;
  for (int64_t axis = 0; axis < std::ssize(dims); ++axis) {
    if (std::ranges::count(axes, axis) == 0) left.push_back(dims[axis]);
  }
  return left;
}

}  // namespace shapeproof::ir::aten
