// The same elements in another shape.
#include <algorithm>

#include "tensors.h"

namespace shapeproof::ir {
namespace {

/// Removes the sizes that both lists have, and returns them.
Shape cancel_common(Shape& a, Shape& b) {
  Shape common;
  std::erase_if(a, [&](Expr size) {
    const auto match = std::ranges::find_if(b, [&](Expr other) { return other.is(size); });
    if (match == b.end()) return false;
    b.erase(match);
    common.push_back(size);
    return true;
  });
  return common;
}

/// A target that data decides may be -1 or 0, so the size that results is a new unknown.
void replace_data_dependent(Op& op, Shape& target) {
  bool replaced = false;
  for (Expr& size : target) {
    if (!size.involves(Role::Opaque) || op.holds(size >= 0)) continue;
    size = op.data_dependent_size();
    replaced = true;
  }
  if (replaced) op.builder().unsure_if(true, Problem::DataDependent, {"the target shape depends on data"});
}

}  // namespace

Tensor rearranged(Op& op, const Tensor& from, Shape dims, const CoordinateMap& source_of, bool takes_all) {
  Tensor result{from.type, std::move(dims), {}, from.source};
  if (has_values(from)) {
    result.contents = tabulate(op.workspace(), result.dims,
                               [&](const Coordinates& at) { return element_at(op.workspace(), from, source_of(at)); });
  }
  if (!result.contents.elements.empty()) return result;
  // Bounds are worked out only where the formula would be a poor source of them later.
  result.contents.bounds =
      takes_all || !result.contents.formula ? extremes_of(op.workspace(), from) : from.contents.bounds;
  if (result.contents.bounds && !takes_all) result.contents.bounds->attained = false;
  return result;
}

Tensor reshaped(Op& op, const Tensor& from, Shape dims) {
  if (!from.contents.formula) {
    Tensor result{from.type, std::move(dims), from.contents, from.source};
    if (!element_count(result.dims, std::ssize(from.contents.elements))) {
      result.contents = {.bounds = extremes_of(op.workspace(), from)};
    }
    return result;
  }
  const auto without_ones = [](Shape shape) {
    std::erase_if(shape, [](Expr size) { return size.is(1); });
    return shape;
  };
  const bool moves_only_ones = is_same(without_ones(from.dims), without_ones(dims));
  const CoordinateMap source_of = [&](const Coordinates& at) {
    Coordinates source(from.dims.size(), 0);
    if (moves_only_ones) {
      for (size_t axis = 0, next = 0; axis < source.size(); ++axis) {
        if (from.dims[axis].is(1)) continue;
        while (dims[next].is(1)) ++next;
        source[axis] = at[next++];
      }
      return source;
    }
    // Leading axes that stay as they are keep out of the arithmetic, which could not be simplified again.
    size_t first = 0;
    for (; first + 1 < std::min(dims.size(), source.size()) && dims[first].is(from.dims[first]); ++first)
      source[first] = at[first];
    Expr index = 0;
    for (size_t axis = first; axis < dims.size(); ++axis) index = index * dims[axis] + at[axis];
    for (size_t axis = source.size(); axis-- > first;) {
      source[axis] = axis == first ? index : floor_mod(index, from.dims[axis]);
      index = floor_div(index, from.dims[axis]);
    }
    return source;
  };
  return rearranged(op, from, dims, source_of, true);
}

Shape resolved_target(Op& op, const Tensor& x, const Shape& requested, bool zero_copies) {
  Shape dims = requested;
  replace_data_dependent(op, dims);

  std::optional<size_t> inferred;
  for (size_t axis = 0; axis < dims.size(); ++axis) {
    Expr& size = dims[axis];
    op.require(size >= -1, Problem::InvalidArgument, "the target {} has the negative size {}", requested, size);
    if (op.builder().branch(size == -1)) {
      if (inferred) op.fail(Problem::InvalidArgument, "the target {} has more than one -1", requested);
      inferred = axis;
      size = 1;
    } else if (zero_copies && axis < x.dims.size()) {
      size = op.choose(size == 0, x.dims[axis], size);
    } else if (zero_copies) {
      op.require(size != 0, Problem::ReshapeMismatch, "the 0 in the target {} has no axis of {} to copy", requested,
                 x.dims);
    }
  }

  Shape have = x.dims;
  Shape want = dims;
  const Cond is_common_empty = is_empty(cancel_common(have, want));
  const Expr supply = product(have);
  const Expr demand = product(want);
  if (inferred) {
    op.require(!is_empty(dims), Problem::ReshapeMismatch,
               "cannot reshape {} to {}: the -1 is ambiguous beside a size of 0", x.dims, requested);
    op.require(floor_mod(supply, demand) == 0, Problem::ReshapeMismatch,
               "cannot reshape {} to {}: {} elements are not a multiple of {}", x.dims, requested, x.size(),
               product(dims));
    dims[*inferred] =
        exact_quotient(supply, demand).value_or(floor_div(supply, demand)).also_from(supply.tags() | demand.tags());
  } else if (!supply.is(demand)) {
    op.require(supply == demand || is_common_empty, Problem::ReshapeMismatch,
               "cannot reshape {} to {}: {} elements against {}", x.dims, requested, x.size(), product(dims));
  }
  return dims;
}

Tensor expanded(Op& op, const Tensor& x, Shape dims) {
  Tensor result{x.type, std::move(dims)};
  if (has_values(x)) {
    result.contents = tabulate(op.workspace(), result.dims, [&](const Coordinates& at) {
      return broadcast_element(op.workspace(), x, result.dims, at);
    });
  }
  if (result.contents.elements.empty()) result.contents.bounds = extremes_of(op.workspace(), x);
  return result;
}

}  // namespace shapeproof::ir
