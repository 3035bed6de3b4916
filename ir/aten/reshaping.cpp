// Operators that rearrange, repeat or join tensors.
#include <algorithm>
#include <numeric>

#include "arguments.h"
#include "layout.h"

namespace shapeproof::ir::aten {
namespace {

void view(Op& op) {
  reshape(op);
  op.unsure_if(!can_view(op.builder(), op.input_id(0), op.last_output().dims),
               "the tensor may not be contiguous, in which case view() fails; reshape() always works");
}

void flatten(Op& op) {
  const Tensor& x = op.input(0);
  const int64_t first = axis_at(op, 1, x.rank());
  const int64_t last = axis_at(op, 2, x.rank());
  if (first > last) op.fail(Problem::InvalidArgument, "the first axis, {}, comes after the last, {}", first, last);
  const Shape merged{product(part_of(x.dims, first, last + 1))};
  op.output(reshaped(op, x, joined(joined(part_of(x.dims, 0, first), merged), part_of(x.dims, last + 1))));
}

void squeeze(Op& op) {
  const Tensor& x = op.input(0);
  if (op.has_input(1) && op.integers(1).empty()) return op.output(x);
  const std::vector<bool> is_listed = axes_at(op, 1, x.rank());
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
  op.output(reshaped(op, {x.type, before, x.contents, x.source}, std::move(dims)));
  op.last_output().causes = dropped;
}

void unsqueeze(Op& op) {
  const Tensor& x = op.input(0);
  Shape dims = x.dims;
  dims.insert(dims.begin() + axis_at(op, 1, x.rank() + 1), 1);
  op.output(reshaped(op, x, std::move(dims)));
}

void output_permuted(Op& op, const std::vector<int64_t>& order) {
  const Tensor& x = op.input(0);
  Shape dims;
  std::vector<int64_t> long_axes;
  for (const int64_t axis : order) {
    dims.push_back(x.dim(axis));
    if (!x.dim(axis).is(1)) long_axes.push_back(axis);
  }
  const CoordinateMap source_of = [&](const Coordinates& at) {
    Coordinates source(at.size());
    for (size_t axis = 0; axis < at.size(); ++axis) source[order[axis]] = at[axis];
    return source;
  };
  Tensor result = rearranged(op, x, std::move(dims), source_of, true);
  // Kernels choose the channels-last format by the strides of short axes too.
  result.may_be_strided = !std::ranges::is_sorted(x.rank() >= 4 ? order : long_axes);
  op.output(std::move(result));
}

void permute(Op& op) {
  const Tensor& x = op.input(0);
  const Shape stated = op.integers(1);
  if (stated.size() != x.dims.size())
    op.fail(Problem::RankMismatch, "the permutation {} does not fit the shape {}", stated, x.dims);
  axes_at(op, 1, x.rank());
  std::vector<int64_t> order;
  for (const Expr axis : stated) order.push_back(axis_of(op, axis, x.rank()));
  output_permuted(op, order);
}

void transpose(Op& op) {
  const int64_t rank = op.input(0).rank();
  const int64_t a = axis_at(op, 1, rank);
  const int64_t b = axis_at(op, 2, rank);
  std::vector<int64_t> order(rank);
  std::iota(order.begin(), order.end(), 0);
  if (a != b) std::swap(order[a], order[b]);
  output_permuted(op, order);
}

void expand_view(Op& op) {
  expand(op);
  op.last_output().may_be_strided |= !is_same(op.last_output().dims, op.input(0).dims);
}

void repeat(Op& op) {
  const Tensor& x = op.input(0);
  Shape dims = op.integers(1);
  const int64_t added = std::ssize(dims) - x.rank();
  if (added < 0) op.fail(Problem::RankMismatch, "the repeats {} do not fit the shape {}", dims, x.dims);
  for (int64_t axis = 0; axis < std::ssize(dims); ++axis) {
    if (axis >= added) dims[axis] = dims[axis] * x.dim(axis - added);
    op.require(dims[axis] >= 0, Problem::InvalidArgument, "the repeats {} give the negative size {}", op.integers(1),
               dims[axis]);
  }
  output_contiguous(op, {x.type, std::move(dims), {.bounds = extremes_of(op.workspace(), x)}});
}

void repeat_interleave(Op& op) {
  const Tensor& x = op.input_of_least_rank(0, 1, "the input");
  const Tensor& repeats = op.input(1);
  const int64_t axis = axis_at(op, 2, x.rank());
  if (repeats.rank() > 1) op.fail(Problem::RankMismatch, "the repeats have shape {}, and must be a list", repeats.dims);
  op.require_broadcasts_to(repeats.dims, {x.dim(axis)}, "the repeats");
  if (repeats.type != DType::Int64 && repeats.type != DType::Int32)
    op.fail(Problem::TypeMismatch, "the repeats must be integers, but are {}", std::string(name_of(repeats.type)));
  const std::optional<Scalar> each = uniform_value(op.workspace(), repeats);
  if (!each) {
    const std::optional<Extremes> counts = extremes_of(op.workspace(), repeats);
    if (counts && counts->attained && repeats.source == Source::Sizes)
      op.require(counts->lo >= 0, Problem::InvalidArgument, "cannot repeat an element {} times", counts->lo);
    Tensor result{x.type, with_dim(x.dims, axis, op.data_dependent_size()), {.bounds = extremes_of(op.workspace(), x)}};
    if (result.contents.bounds) result.contents.bounds->attained = false;
    return output_contiguous(op, std::move(result));
  }
  const Expr count = std::get<Expr>(*each);
  op.require(count >= 0, Problem::InvalidArgument, "cannot repeat an element {} times", count);
  output_contiguous(op,
                    {x.type, with_dim(x.dims, axis, x.dim(axis) * count), {.bounds = extremes_of(op.workspace(), x)}});
}

void unfold(Op& op) {
  const Tensor& x = op.input(0);
  op.abandon_if(x.rank() == 0, "unfolding a scalar is not modelled");
  const int64_t axis = axis_at(op, 1, x.rank());
  const Expr size = op.integer(2, "the size");
  const Expr step = op.integer(3, "the step");
  op.require(step > 0 && size >= 0, Problem::InvalidArgument, "cannot take windows of {} in steps of {}", size, step);
  op.require(size <= x.dim(axis), Problem::InputTooSmall, "a window of {} does not fit an axis of size {}", size,
             x.dim(axis));
  op.output(
      {x.type, joined(with_dim(x.dims, axis, floor_div(x.dim(axis) - size, step) + 1), {size}), {}, x.source, true});
}

/// For flip and roll, which move elements along the axes that the last input lists.
void shuffle(Op& op) {
  const Tensor& x = op.input(0);
  axes_at(op, op.input_count() - 1, x.rank());
  op.output({x.type, x.dims, {.bounds = extremes_of(op.workspace(), x)}});
}

void output_joined(Op& op, std::vector<Tensor> parts, int64_t axis) {
  DType type = DType::Bool;
  for (const Tensor* part : tensors_from(op, 1)) type = promoted(type, part->type);
  std::vector<const Tensor*> converted;
  bool may_be_channels_last = false;
  for (Tensor& part : parts) {
    may_be_channels_last |= part.may_be_strided && part.rank() >= 4;
    converted.push_back(&(part = cast_to(op, part, type)));
  }
  output_contiguous(op, concatenated(op, converted, axis));
  Tensor& result = op.last_output();
  result.may_be_strided = may_be_channels_last;
  // The axis carries the tags of the list, which says how many parts there are.
  result.dims[axis] = result.dims[axis].also_from(op.integer(0, "the axis").tags());
}

int64_t joining_axis(Op& op, const Shape& dims, int64_t rank) {
  const int64_t axis = op.builder().fix(op.integer(0, "the axis"));
  if (axis < -rank || axis >= rank)
    op.fail(Problem::IndexOutOfRange, "there is no axis {} in the shape {}", axis, dims);
  return axis < 0 ? axis + rank : axis;
}

/// The axis comes first here, since any number of tensors follow.
void concatenate(Op& op) {
  if (op.input_count() < 2) op.fail(Problem::InvalidArgument, "there is nothing to join");
  const std::vector<const Tensor*> all = tensors_from(op, 1);
  const bool has_matrix = std::ranges::any_of(all, [](const Tensor* part) { return part->rank() > 1; });
  std::vector<Tensor> parts;
  for (const Tensor* part : all) {
    if (part->rank() == 0) op.fail(Problem::RankMismatch, "scalars cannot be joined; use stack");
    // A tensor of shape [0] joins anything.
    if (!has_matrix || part->rank() > 1 || !op.builder().branch(part->dim(0) == 0)) parts.push_back(*part);
  }
  const int64_t axis = op.builder().fix(op.integer(0, "the axis"));
  if (!has_matrix && axis != 0 && axis != -1) abandon_if_empty(op, parts[0].dims);
  output_joined(op, parts, joining_axis(op, parts[0].dims, parts[0].rank()));
}

void stack(Op& op) {
  if (op.input_count() < 2) op.fail(Problem::InvalidArgument, "there is nothing to stack");
  const Tensor& first = op.input(1);
  const int64_t axis = joining_axis(op, first.dims, first.rank() + 1);
  std::vector<Tensor> parts;
  for (const Tensor* part : tensors_from(op, 1)) {
    if (part->rank() != first.rank())
      op.fail(Problem::RankMismatch, "cannot stack shapes {} and {}: their ranks differ", first.dims, part->dims);
    Cond is_equal = true;
    for (int64_t other = 0; other < first.rank(); ++other) is_equal = is_equal && first.dim(other) == part->dim(other);
    op.require(is_equal, Problem::SizeMismatch, "cannot stack tensors of different shapes: {} and {}", first.dims,
               part->dims);
    Shape dims = first.dims;
    dims.insert(dims.begin() + axis, 1);
    parts.push_back(reshaped(op, {part->type, first.dims, part->contents, part->source}, std::move(dims)));
    parts.back().may_be_strided = part->may_be_strided;
  }
  output_joined(op, std::move(parts), axis);
}

constexpr auto kReshapingRules = std::to_array<ShapeRule>({
    {"aten.cat", concatenate},
    {"aten.expand", expand_view},
    {"aten.flatten", flatten},
    {"aten.flip", shuffle},
    {"aten.permute", permute},
    {"aten.repeat", repeat},
    {"aten.repeat_interleave", repeat_interleave},
    {"aten.reshape", reshape},
    {"aten.roll", shuffle},
    {"aten.squeeze", squeeze},
    {"aten.stack", stack},
    {"aten.transpose", transpose},
    {"aten.unfold", unfold},
    {"aten.unsqueeze", unsqueeze},
    {"aten.view", view},
});

}  // namespace

std::span<const ShapeRule> reshaping_rules() { return kReshapingRules; }

}  // namespace shapeproof::ir::aten
