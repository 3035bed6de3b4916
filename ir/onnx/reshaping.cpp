// Operators that give the same elements another shape.
#include <algorithm>
#include <numeric>
#include <set>

#include "shared.h"

namespace shapeproof::ir {
namespace {

void reshape(Op& op) {
  const Tensor& x = op.input(0);
  Shape dims = op.integer_list(1, "the target shape");
  // A -1 beside ones is valid for any input, unless an earlier use has ruled that out.
  const auto is_free = [&](Expr size) { return op.is_supplied(size) && !op.holds(size >= 0); };
  if (!dims.empty() && std::ranges::all_of(dims, is_free) && op.trusts_input(1)) {
    for (Expr& size : dims) size = op.data_dependent_size(op.least(x.size(), 1));
  } else {
    dims = resolved_target(op, x, dims, !op.flag("allowzero"));
  }
  op.output(reshaped(op, x, std::move(dims)));
}

void flatten(Op& op) {
  const Tensor& x = op.input(0);
  const int64_t stated = op.int_attribute("axis", 1);
  op.unsure_if(stated < 0 && op.version() < 11,
               "before opset 11, ONNX Runtime refuses a negative axis if it knows the rank at load time");
  const int64_t axis = stated == x.rank() ? stated : op.axis(stated, x.rank());
  op.output(reshaped(op, x, {product(part_of(x.dims, 0, axis)), product(part_of(x.dims, axis))}));
}

void squeeze(Op& op) {
  const Tensor& x = op.input(0);
  if (op.has_input(1)) op.input(1, 1, "axes");
  if (const std::optional<Shape> supplied = op.supplied_axes(1, x.rank())) {
    Cond are_ones = true;
    for (const Expr named : *supplied) {
      for (int64_t axis = 0; axis < x.rank(); ++axis)
        are_ones = are_ones && (x.dim(axis) == 1 || (named != axis && named != axis - x.rank()));
    }
    op.require(are_ones, Problem::SizeMismatch, "cannot squeeze the axes {} of {}", *supplied, x.dims);
    return op.output(x.type, op.without_any(x.dims, std::ssize(*supplied)));
  }
  std::set<int64_t> axes;
  for (const int64_t axis : op.fixed_list("axes", 1).value_or(std::vector<int64_t>{}))
    axes.insert(op.axis(axis, x.rank()));

  Shape dims;
  std::vector<bool> is_kept;
  for (int64_t axis = 0; axis < x.rank(); ++axis) {
    const bool is_named = axes.contains(axis);
    if (is_named)
      op.require(x.dim(axis) == 1, Problem::SizeMismatch, "cannot squeeze axis {} of {}: its size is {}", axis, x.dims,
                 x.dim(axis));
    const bool is_dropped = is_named || (axes.empty() && op.builder().branch(x.dim(axis) == 1));
    is_kept.push_back(!is_dropped);
    if (!is_dropped) dims.push_back(x.dim(axis));
  }
  const CoordinateMap source_of = [&](const Coordinates& at) {
    Coordinates source;
    auto next = at.begin();
    for (const bool kept : is_kept) source.push_back(kept ? *next++ : 0);
    return source;
  };
  op.output(rearranged(op, x, std::move(dims), source_of, true));
}

void unsqueeze(Op& op) {
  const Tensor& x = op.input(0);
  const int64_t added = op.has_input(1) ? op.input(1).size().known().value_or(0) : 0;
  if (op.supplied_axes(1, x.rank() + added)) {
    Shape dims;
    for (int64_t axis = 0; axis < x.rank() + added; ++axis)
      dims.push_back(op.any_one_of(joined(part_of(x.dims, std::max<int64_t>(axis - added, 0), axis + 1), {1})));
    return op.output(x.type, std::move(dims));
  }
  const std::optional<std::vector<int64_t>> stated = op.fixed_list("axes", 1);
  if (!stated) op.malformed("lacks its axes");
  std::set<int64_t> axes;
  for (const int64_t axis : *stated) {
    if (!axes.insert(op.axis(axis, x.rank() + std::ssize(*stated))).second)
      op.fail(Problem::InvalidArgument, "axis {} is named twice", axis);
  }
  Shape dims = x.dims;
  for (const int64_t axis : axes) dims.insert(dims.begin() + axis, 1);
  op.output(reshaped(op, x, std::move(dims)));
}

void transpose(Op& op) {
  const Tensor& x = op.input(0);
  std::vector<int64_t> reversed(x.dims.size());
  std::iota(reversed.rbegin(), reversed.rend(), 0);
  const std::vector<int64_t> order = op.ints_attribute("perm", reversed);
  if (!std::ranges::is_permutation(order, reversed)) {
    op.fail(Problem::RankMismatch, "the permutation {} does not fit the shape {}", Shape(order.begin(), order.end()),
            x.dims);
  }
  Shape dims;
  for (const int64_t axis : order) dims.push_back(x.dim(axis));
  const CoordinateMap source_of = [&](const Coordinates& at) {
    Coordinates source(at.size());
    for (size_t axis = 0; axis < at.size(); ++axis) source[order[axis]] = at[axis];
    return source;
  };
  op.output(rearranged(op, x, std::move(dims), source_of, true));
}

void expand(Op& op) {
  const Tensor& x = op.input(0);
  const Shape target = op.integers(1);
  for (const Expr size : target)
    op.require(size >= 0, Problem::InvalidArgument, "the target {} has the negative size {}", target, size);
  op.output(expanded(op, x, op.broadcast(x.dims, target)));
}

void tile(Op& op) {
  const Tensor& x = op.input(0);
  const Shape repeats = op.integer_list(1, "repeats");
  if (repeats.size() != x.dims.size())
    op.fail(Problem::RankMismatch, "the repeats {} do not fit the shape {}", repeats, x.dims);
  Shape dims = x.dims;
  for (size_t axis = 0; axis < dims.size(); ++axis) {
    dims[axis] = dims[axis] * repeats[axis];
    op.require(dims[axis] >= 0, Problem::InvalidArgument, "cannot repeat an axis {} times", repeats[axis]);
  }
  const CoordinateMap source_of = [&](Coordinates at) {
    for (size_t axis = 0; axis < at.size(); ++axis) {
      if (!repeats[axis].is(1)) at[axis] = floor_mod(at[axis], x.dims[axis]);
    }
    return at;
  };
  op.output(rearranged(op, x, std::move(dims), source_of, true));
}

Expr in_blocks(Op& op, Expr size, Expr block, const char* role) {
  op.require(floor_mod(size, block) == 0, Problem::SizeMismatch, "{} is {}, which is not a multiple of {}", role, size,
             block);
  return floor_div(size, block);
}

void depth_to_space(Op& op) {
  const Tensor& x = op.input(0, 4, "the input");
  const Expr block = op.count_attribute("blocksize");
  op.output(x.type,
            {x.dim(0), in_blocks(op, x.dim(1), block * block, "the depth"), x.dim(2) * block, x.dim(3) * block});
}

void space_to_depth(Op& op) {
  const Tensor& x = op.input(0, 4, "the input");
  const Expr block = op.count_attribute("blocksize");
  op.output(x.type, {x.dim(0), x.dim(1) * block * block, in_blocks(op, x.dim(2), block, "the height"),
                     in_blocks(op, x.dim(3), block, "the width")});
}

constexpr auto kReshapingRules = std::to_array<ShapeRule>({
    {"DepthToSpace", depth_to_space},
    {"Expand", expand},
    {"Flatten", flatten},
    {"Reshape", reshape},
    {"SpaceToDepth", space_to_depth},
    {"Squeeze", squeeze},
    {"Tile", tile},
    {"Transpose", transpose},
    {"Unsqueeze", unsqueeze},
});

}  // namespace

std::span<const ShapeRule> reshaping_rules() { return kReshapingRules; }

}  // namespace shapeproof::ir
