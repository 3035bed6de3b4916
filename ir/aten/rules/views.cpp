// Operators that show all of a tensor's elements in another shape.
#include "views.h"

#include <algorithm>
#include <numeric>

#include "../history/layout.h"
#include "../history/overlap.h"

namespace shapeproof::ir::aten {

void output_reshaped(Op& op, ValueId source, Shape dims) {
  op.output_as_is(reshaped(op, op.tensor_at(source), std::move(dims)), {source, Elements::InOrder, Strides::Reshaped});
}

void output_permuted(Op& op, ValueId source, std::vector<int64_t> order) {
  const Tensor& x = op.tensor_at(source);
  Shape dims;
  std::vector<int64_t> long_axes;
  for (const int64_t axis : order) {
    dims.push_back(x.dim(axis));
    if (!x.dim(axis).is(1)) long_axes.push_back(axis);
  }
  const CoordinateMap source_of = [&](const Coordinates& at) {
    Coordinates from(at.size());
    for (size_t axis = 0; axis < at.size(); ++axis) from[order[axis]] = at[axis];
    return from;
  };
  Tensor result = rearranged(op, x, std::move(dims), source_of, true);
  // Kernels choose the channels-last format by the strides of short axes too.
  result.may_be_strided = !std::ranges::is_sorted(x.rank() >= 4 ? order : long_axes);
  op.output(std::move(result),
            {.source = source, .elements = Elements::Moved, .strides = Strides::Permuted, .order = std::move(order)});
}

void output_expanded(Op& op, ValueId source, Shape dims) {
  const Tensor& x = op.tensor_at(source);
  const bool is_unchanged = is_same(dims, x.dims);
  Tensor result = expanded(op, x, std::move(dims));
  result.may_be_strided = !is_unchanged;
  result.source = x.source;
  op.output_as_is(std::move(result), {source, Elements::Repeated, is_unchanged ? Strides::Kept : Strides::Expanded});
}

void doubt_view(Op& op, ValueId source, const Shape& dims) {
  op.unsure_if(!can_view(op.builder(), source, dims),
               "the tensor may not be contiguous, in which case view() fails; reshape() always works");
}

Shape with_least_rank(Shape dims, int64_t rank) {
  while (std::ssize(dims) < rank) dims.insert(dims.size() < 2 ? dims.begin() : dims.end(), 1);
  return dims;
}

namespace {

/// The sizes that a call asks for, under whichever name.
Shape requested_sizes(Op& op) {
  if (op.has("other")) return op.tensor("other").dims;
  return op.integers(op.has("size") ? "size" : "shape");
}

void reshape_to(Op& op) {
  output_reshaped(op, op.self_id(), resolved_target(op, op.self(), requested_sizes(op), false));
}

/// Where two neighbouring axes do not lie together in memory, the new shape must have a border between axes too.
Cond merges_parted_axes(const Shape& from, const Shape& strides, const Shape& to) {
  Cond merges = false;
  for (int64_t inner = 1; inner < std::ssize(from); ++inner) {
    Cond is_parted = false;
    Cond is_neighbour = true;
    for (int64_t outer = inner - 1; outer >= 0 && !is_neighbour.is_false(); --outer) {
      is_parted = is_parted || (is_neighbour && from[outer] > 1 && strides[outer] != from[inner] * strides[inner]);
      is_neighbour = is_neighbour && from[outer] == 1;
    }
    Cond has_border = false;
    for (int64_t axis = 1; axis < std::ssize(to); ++axis)
      has_border = has_border || product(part_of(to, axis)) == product(part_of(from, inner));
    merges = merges || (from[inner] > 1 && is_parted && !has_border);
  }
  return merges && !is_empty(from);
}

void view(Op& op) {
  if (op.has("dtype")) return view_as_type(op);
  reshape_to(op);
  const Shape& dims = op.last_output().dims;
  if (can_view(op.builder(), op.self_id(), dims)) return;
  const std::optional<Shape> strides = strides_of(op.builder(), op.self_id());
  if (!strides) return doubt_view(op, op.self_id(), dims);
  op.require(!merges_parted_axes(op.self().dims, *strides, dims), Problem::InvalidArgument,
             "a tensor of shape {} with the strides {} is not contiguous, and has no view of shape {}; use reshape()",
             op.self().dims, *strides, dims);
}

void ravel(Op& op) {
  op.output(reshaped(op, op.self(), {op.self().size()}), {op.self_id(), Elements::InOrder, Strides::Contiguous});
}

void unflatten_axis(Op& op) {
  const Tensor& x = op.tensor_of_least_rank("self", 1);
  const int64_t axis = op.axis("dim", x.rank());
  const Shape sizes = op.integers("sizes");
  if (sizes.empty()) op.fail(Problem::InvalidArgument, "it needs at least one size");
  const Shape parts = resolved_target(op, {x.type, {x.dim(axis)}}, sizes, false);
  output_reshaped(op, op.self_id(), joined(joined(part_of(x.dims, 0, axis), parts), part_of(x.dims, axis + 1)));
}

template <int kRank>
void raise_rank(Op& op) {
  for (const ValueId id : op.ids(op.has("self") ? "self" : "tensors")) {
    const Tensor& x = op.tensor_at(id);
    x.rank() >= kRank ? op.output_unchanged(id) : output_reshaped(op, id, with_least_rank(x.dims, kRank));
  }
}

void flatten_axes(Op& op) {
  const Shape& dims = op.self().dims;
  const int64_t first = op.axis("start_dim", std::ssize(dims));
  const int64_t last = op.axis("end_dim", std::ssize(dims));
  if (first > last) op.fail(Problem::InvalidArgument, "the first axis, {}, comes after the last, {}", first, last);
  if (first == last && !dims.empty()) return op.output_unchanged(op.self_id());
  const Shape merged{product(part_of(dims, first, last + 1))};
  output_reshaped(op, op.self_id(), joined(joined(part_of(dims, 0, first), merged), part_of(dims, last + 1)));
}

void squeeze_axes(Op& op) {
  const Tensor& x = op.self();
  if (op.has("dim") && op.integers("dim").empty()) return output_reshaped(op, op.self_id(), x.dims);
  const std::vector<bool> is_listed = op.axes("dim", x.rank());
  Shape dims;
  Shape before = x.dims;
  Tags dropped;
  for (int64_t axis = 0; axis < x.rank(); ++axis) {
    if (is_listed[axis] && op.builder().branch(x.dim(axis) == 1)) {
      dropped |= x.dim(axis).tags();
      before[axis] = 1;
    } else {
      dims.push_back(x.dim(axis));
    }
  }
  // Whatever made an axis vanish decides where the others end up.
  for (Expr& size : dims) size = size.also_from(dropped);
  op.output(reshaped(op, {x.type, before, x.contents, x.source}, std::move(dims)),
            {op.self_id(), Elements::InOrder, Strides::Reshaped});
  op.last_output().causes = dropped;
}

void unsqueeze_axis(Op& op) {
  const Tensor& x = op.self();
  const int64_t axis = op.axis("dim", x.rank() + 1);
  Shape dims = x.dims;
  dims.insert(dims.begin() + axis, 1);
  op.output(reshaped(op, x, std::move(dims)), {op.self_id(), Elements::InOrder, Strides::Unsqueezed, axis});
}

void permute_axes(Op& op) {
  const Tensor& x = op.self();
  const Shape stated = op.integers("dims");
  if (stated.size() != x.dims.size())
    op.fail(Problem::RankMismatch, "the permutation {} does not fit the shape {}", stated, x.dims);
  op.axes("dims", x.rank());
  std::vector<int64_t> order;
  for (const Expr axis : stated) order.push_back(op.axis(axis, x.rank()));
  output_permuted(op, op.self_id(), std::move(order));
}

void move_axes(Op& op) {
  const int64_t rank = op.self().rank();
  const Shape sources = op.integers("source");
  const Shape places = op.integers("destination");
  if (sources.size() != places.size())
    op.fail(Problem::InvalidArgument, "cannot move the axes {} to {}", sources, places);
  const std::vector<bool> is_moved = op.axes("source", rank);
  const std::vector<bool> is_taken = op.axes("destination", rank);
  std::vector<int64_t> order(rank);
  std::iota(order.begin(), order.end(), 0);
  for (int64_t place = 0, next = 0; !sources.empty() && place < rank; ++place) {
    if (is_taken[place]) continue;
    while (is_moved[next]) ++next;
    order[place] = next++;
  }
  for (size_t moved = 0; rank > 0 && moved < sources.size(); ++moved)
    order[op.axis(places[moved], rank)] = op.axis(sources[moved], rank);
  output_permuted(op, op.self_id(), std::move(order));
}

void output_swapped(Op& op, Expr first, Expr second) {
  const int64_t rank = op.self().rank();
  const int64_t a = op.axis(first, rank);
  const int64_t b = op.axis(second, rank);
  std::vector<int64_t> order(rank);
  std::iota(order.begin(), order.end(), 0);
  if (a != b) std::swap(order[a], order[b]);
  output_permuted(op, op.self_id(), std::move(order));
}

void swap_axes(Op& op) {
  const bool is_numpy_style = op.has("axis0");
  output_swapped(op, op.integer(is_numpy_style ? "axis0" : "dim0"), op.integer(is_numpy_style ? "axis1" : "dim1"));
}

void transpose_matrix(Op& op) {
  if (op.self().rank() > 2) op.fail(Problem::RankMismatch, "it takes at most two axes, and gets {}", op.self().dims);
  output_swapped(op, 0, -1);
}

void transpose_matrices(Op& op) {
  if (op.is("matrix_H") && op.self().rank() > 0) op.tensor("self", 2);
  if (op.self().rank() == 1) op.tensor_of_least_rank("self", 2);
  output_swapped(op, op.self().rank() == 0 ? 0 : -2, -1);
}

void reverse_axes(Op& op) {
  std::vector<int64_t> order(op.self().rank());
  std::iota(order.rbegin(), order.rend(), 0);
  output_permuted(op, op.self_id(), std::move(order));
}

void expand_to(Op& op) {
  const Tensor& x = op.self();
  Shape target = requested_sizes(op);
  for (int64_t back = 1; back <= std::min(x.rank(), std::ssize(target)); ++back) {
    Expr& size = target[target.size() - back];
    if (size.bounds().lo < 0) size = op.choose(size == -1, x.dim(-back), size);
  }
  for (const Expr size : target)
    op.require(size >= 0, Problem::InvalidArgument, "the target {} has the negative size {}", target, size);
  op.require_broadcasts_to(x.dims, target, "the input");
  output_expanded(op, op.self_id(), std::move(target));
}

void broadcast_together(Op& op) {
  const std::vector<ValueId> ids = op.ids("tensors");
  Shape dims;
  for (const ValueId id : ids) dims = op.broadcast(dims, op.tensor_at(id).dims);
  for (const ValueId id : ids) output_expanded(op, id, dims);
}

void span_grid(Op& op) {
  const std::vector<ValueId> lines = op.ids("tensors");
  const std::string indexing = op.has("indexing") ? op.text("indexing") : "ij";
  if (lines.empty()) op.fail(Problem::InvalidArgument, "it needs at least one vector");
  if (indexing != "ij" && indexing != "xy")
    op.fail(Problem::InvalidArgument, "the indexing is '{}', and must be 'ij' or 'xy'", indexing);
  const auto axis_of = [&](size_t line) { return indexing == "xy" && line < 2 && lines.size() > 1 ? 1 - line : line; };
  Shape dims(lines.size());
  for (size_t line = 0; line < lines.size(); ++line) {
    const Tensor& x = op.tensor_at(lines[line]);
    if (x.rank() > 1) op.fail(Problem::RankMismatch, "it needs vectors, and gets {}", x.dims);
    op.common_type(op.type(), x.type);
    dims[axis_of(line)] = x.size();
  }
  for (size_t line = 0; line < lines.size(); ++line) {
    const Tensor& x = op.tensor_at(lines[line]);
    const auto source_of = [&](const Coordinates& at) { return Coordinates(x.dims.size(), at[axis_of(line)]); };
    op.output_as_is(rearranged(op, x, dims, source_of, true), {lines[line], Elements::Repeated});
  }
}

constexpr auto kViews = std::to_array<Operator>({
    {"adjoint mH", transpose_matrices, {}, View},
    {"atleast_1d", raise_rank<1>, {}, View},
    {"atleast_2d", raise_rank<2>, {}, View},
    {"atleast_3d", raise_rank<3>, {}, View},
    {"broadcast_tensors", broadcast_together, {}, View},
    {"broadcast_to", expand_to, {}, View},
    {"expand", expand_to, {}, View},
    {"expand_as", expand_to, {}, View},
    {"flatten", flatten_axes, {}, View},
    {"mT", transpose_matrices, {}, View},
    {"matrix_H", transpose_matrices, {}, View},
    {"meshgrid", span_grid, {}, View},
    {"movedim moveaxis", move_axes, {}, View},
    {"numpy_T", reverse_axes, {}, View},
    {"permute", permute_axes, {}, View},
    {"ravel", ravel, {}, View},
    {"reshape", reshape_to, {}, View},
    {"reshape_as", reshape_to, {}, View},
    {"squeeze", squeeze_axes, {}, View},
    {"t", transpose_matrix, {}, View},
    {"transpose swapaxes swapdims", swap_axes, {}, View},
    {"unflatten", unflatten_axis, {}, View},
    {"unsqueeze", unsqueeze_axis, {}, View},
    {"view", view, {}, View},
    {"view_as", view, {}, View},
});

}  // namespace

std::span<const Operator> views_operators() { return kViews; }

}  // namespace shapeproof::ir::aten
