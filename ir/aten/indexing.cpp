// Operators that take part of a tensor, by position or by a tensor of indices.
#include <algorithm>

#include "arguments.h"
#include "positions.h"
#include "producers.h"
#include "ranges.h"
#include "shapeproof/ir/history.h"

namespace shapeproof::ir::aten {
namespace {

const Tensor& indexed_input(Op& op) {
  if (op.input(0).rank() == 0) op.fail(Problem::IndexOutOfRange, "a scalar has no axis to index");
  return op.input(0);
}

/// Part of an axis leaves gaps in memory, unless nothing longer than 1 comes before it.
void output_part(Op& op, Tensor part, int64_t axis, bool is_whole) {
  part.may_be_strided |= !is_whole && !product(part_of(op.input(0).dims, 0, axis)).is(1);
  op.output(std::move(part));
}

void select_one(Op& op) {
  const Tensor& x = indexed_input(op);
  const int64_t axis = axis_at(op, 1, x.rank());
  const Expr size = x.dim(axis);
  const Expr index = op.integer(2, "the index");
  op.require(index >= -size && index < size, Problem::IndexOutOfRange, "index {} is out of range for axis {} of {}",
             index, axis, x.dims);
  const Tensor part = slice_along(op, x, axis, op.choose(index >= 0, index, index + size), 1);
  output_part(op, reshaped(op, part, joined(part_of(x.dims, 0, axis), part_of(x.dims, axis + 1))), axis, size.is(1));
  // Each column of nonzero() holds positions along one axis.
  if (const Made whole = made(op.builder(), op.input_id(0));
      whole.op == "nonzero" && x.source == Source::Counts && axis == 1 && index.known())
    op.last_output().contents = {
        .bounds = Extremes{0, made(op.builder(), whole.input(0)).tensor.dim(op.builder().fix(index)) - 1}};
}

void slice(Op& op) {
  const Tensor& x = indexed_input(op);
  const int64_t axis = axis_at(op, 1, x.rank());
  const Expr step = op.integer(4, "the step");
  op.require(step > 0, Problem::InvalidArgument, "the step is {}, and must be positive", step);
  Tensor part = slice_axis(op, x, axis, op.has_input(2) ? op.integer(2, "the start") : 0,
                           op.has_input(3) ? op.integer(3, "the end") : INT64_MAX, step);
  part.may_be_strided = !step.is(1);
  const bool is_whole = part.dim(axis).is(x.dim(axis));
  output_part(op, std::move(part), axis, is_whole);
}

void narrow_to(Op& op) {
  const Tensor& x = op.input_of_least_rank(0, 1, "the input");
  const int64_t axis = axis_at(op, 1, x.rank());
  const Expr size = x.dim(axis);
  if (op.input(2, 0, "the start").type == DType::Bool)
    op.fail(Problem::TypeMismatch, "the start is a bool, and must be an integer");
  const Expr stated = op.integer(2, "the start");
  const Expr length = op.integer(3, "the length");
  op.require(length >= 0, Problem::InvalidArgument, "the length is {}", length);
  op.require(stated >= -size && stated <= size, Problem::IndexOutOfRange,
             "the start {} lies outside an axis of size {}", stated, size);
  const Expr start = op.choose(stated >= 0, stated, stated + size);
  op.require(start + length <= size, Problem::InputTooSmall, "{} elements from {} on do not fit an axis of size {}",
             length, start, size);
  output_part(op, slice_along(op, x, axis, start, length), axis, length.is(size));
}

void split(Op& op) {
  const Tensor& x = op.input_of_least_rank(0, 1, "the input");
  const int64_t axis = axis_at(op, 2, x.rank());
  const Shape sizes = op.integers(1);
  for (Tensor& part : split_along(op, x, axis, sizes)) output_part(op, std::move(part), axis, sizes.size() == 1);
}

void require_index_type(Op& op, const Tensor& indices) {
  if (indices.type != DType::Int64 && indices.type != DType::Int32)
    op.fail(Problem::TypeMismatch, "indices must be integers, but are {}", std::string(name_of(indices.type)));
}

/// What is read is as good an index as the table was, however it was picked.
void output_picked(Op& op, const Tensor& table, const Tensor& indices, Shape dims, bool may_be_strided = false) {
  Tensor result{table.type,
                std::move(dims),
                {.bounds = extremes_of(op.workspace(), table)},
                std::max(table.source, std::min(indices.source, Source::Data)),
                may_be_strided};
  if (table.source == Source::Sizes && indices.source != Source::Sizes && is_integral(table.type))
    result.source = Source::Counts;
  if (result.contents.bounds && !result.contents.bounds->lo.is(result.contents.bounds->hi))
    result.contents.bounds->attained = false;
  op.output_as_is(std::move(result));
}

void embedding(Op& op) {
  const Tensor& table = op.input(0, 2, "the table");
  const Tensor& indices = op.input(1);
  require_index_type(op, indices);
  abandon_if_empty(op, table.dims);
  require_positions(op, 1, table.dim(0), 0);
  output_picked(op, table, indices, joined(indices.dims, {table.dim(1)}));
}

void index_select(Op& op) {
  const Tensor& x = op.input(0);
  const Tensor& indices = op.input(2);
  op.abandon_if(x.rank() == 0 || is_empty(x.dims), "selecting from a scalar or an empty tensor is not modelled");
  const int64_t axis = axis_at(op, 1, x.rank());
  if (indices.rank() > 1)
    op.fail(Problem::IndexOutOfRange, "the indices have shape {}, and must be a list", indices.dims);
  require_index_type(op, indices);
  require_positions(op, 2, x.dim(axis), 0);
  output_picked(op, x, indices, with_dim(x.dims, axis, indices.size()));
}

void check_element_indices(Op& op) {
  const Tensor& x = op.input(0);
  const int64_t axis = axis_at(op, 1, x.rank());
  op.abandon_if(x.rank() == 0 || op.input(2).rank() == 0, "scalars are not modelled here");
  abandon_if_empty(op, op.input(2).dims);
  const Tensor& indices = op.input(2, x.rank(), "the indices");
  require_index_type(op, indices);
  for (int64_t other = 0; other < x.rank(); ++other) {
    op.require(other == axis || indices.dim(other) <= x.dim(other), Problem::SizeMismatch,
               "on axis {} the indices have size {}, but the input only {}", other, indices.dim(other), x.dim(other));
  }
  require_positions(op, 2, x.dim(axis), 0);
}

void gather(Op& op) {
  check_element_indices(op);
  output_picked(op, op.input(0), op.input(2), op.input(2).dims);
}

void scatter(Op& op) {
  check_element_indices(op);
  const Tensor& indices = op.input(2);
  if (op.input(3).rank() != 0) {
    const Tensor& values = op.input(3, indices.rank(), "the values");
    op.common_type(op.input(0).type, values.type);
    for (int64_t axis = 0; axis < values.rank(); ++axis) {
      op.require(indices.dim(axis) <= values.dim(axis), Problem::SizeMismatch,
                 "on axis {} the indices have size {}, but the values only {}", axis, indices.dim(axis),
                 values.dim(axis));
    }
  }
  same_shape(op);
}

/// How many elements a mask picks. Two uses of one mask pick as many.
Expr picked_count(Op& op, size_t input) {
  const Tensor& mask = op.input(input);
  if (const std::optional<Scalar> all = uniform_value(op.workspace(), mask))
    return select(std::get<Expr>(*all) != 0, mask.size(), 0);
  if (const std::optional<std::vector<KnownFloat>> values = known_floats(op.builder(), op.input_id(input)))
    return std::ranges::count(*values, 1, &KnownFloat::value);
  std::map<ValueId, Expr>& counts = op.builder().program().mask_counts;
  const auto found = counts.find(op.input_id(input));
  if (found != counts.end()) return found->second;
  return counts[op.input_id(input)] = op.data_dependent_size(0, mask.size());
}

/// `x[a, :, b]`: the inputs after the first index its axes in order, and an absent one stands for `:`.
void index(Op& op) {
  const Tensor& x = op.input(0);
  Shape picked;
  Shape kept;
  Tensor all_indices;
  std::optional<size_t> position;
  int64_t axis = 0;
  for (size_t input = 1; input < op.input_count(); ++input) {
    const bool is_mask = op.has_input(input) && op.input(input).type == DType::Bool;
    const int64_t covered = is_mask ? op.input(input).rank() : 1;
    op.abandon_if(covered == 0, "indexing by a single boolean is not modelled");
    if (axis + covered > x.rank())
      op.fail(Problem::IndexOutOfRange, "there are too many indices for the shape {}", x.dims);
    if (!op.has_input(input)) {
      kept.push_back(x.dim(axis++));
      continue;
    }
    const Tensor& indices = op.input(input);
    // Indices with a slice between them send their axes to the front.
    position =
        position.value_or(kept.size()) == kept.size() && (!position || op.has_input(input - 1)) ? kept.size() : 0;
    for (int64_t part = 0; is_mask && part < covered; ++part) {
      op.require(indices.dim(part) == x.dim(axis + part), Problem::IndexOutOfRange,
                 "a mask of shape {} does not fit axis {} of {}", indices.dims, axis + part, x.dims);
    }
    op.abandon_if(indices.type == DType::UInt8, "a mask of bytes is not modelled");
    if (!is_mask) require_index_type(op, indices);
    picked = op.broadcast(picked, is_mask ? Shape{picked_count(op, input)} : indices.dims);
    if (!is_mask) {
      op.abandon_if(is_empty(x.dims) || (is_empty(picked) && !is_empty(indices.dims)),
                    "only some kernels check indices that select nothing");
      require_positions(op, input, x.dim(axis), -x.dim(axis));
    }
    all_indices.source = std::max(all_indices.source, indices.source);
    axis += covered;
  }
  kept = joined(std::move(kept), part_of(x.dims, axis));
  kept.insert(kept.begin() + static_cast<ptrdiff_t>(position.value_or(0)), picked.begin(), picked.end());
  output_picked(op, x, all_indices, std::move(kept), x.may_be_strided);
}

/// What a tensor holds after input 1, or else values that are not followed, were written into some part of it.
void overwrite(Op& op) {
  const Tensor& x = op.input(0);
  if (!op.has_input(1))
    return op.output_as_is(
        Tensor{x.type, x.dims, {}, is_integral(x.type) ? Source::Counts : Source::Data, x.may_be_strided});
  const std::optional<Extremes> before = extremes_of(op.workspace(), x);
  const std::optional<Extremes> written = extremes_of(op.workspace(), op.input(1));
  Tensor result{x.type, x.dims, {}, std::max(x.source, op.input(1).source), x.may_be_strided};
  if (before && written && x.type == DType::Int64)
    result.contents.bounds = {min(before->lo, written->lo), max(before->hi, written->hi)};
  op.output_as_is(std::move(result));
}

/// Input 0, with input 1 in the place of one index of an axis.
void select_scatter(Op& op) {
  const Tensor& x = indexed_input(op);
  const int64_t axis = axis_at(op, 2, x.rank());
  const Expr size = x.dim(axis);
  const Expr stated = op.integer(3, "the index");
  op.require(stated >= -size && stated < size, Problem::IndexOutOfRange, "index {} is out of range for axis {} of {}",
             stated, axis, x.dims);
  op.expect_shape(1, joined(part_of(x.dims, 0, axis), part_of(x.dims, axis + 1)), "the value");
  overwrite(op);
  const Tensor& value = op.input(1);
  if (x.type != DType::Int64 || value.type != x.type || !has_values(x) || !has_values(value)) return;
  const Expr index = op.choose(stated >= 0, stated, stated + size);
  Contents exact = tabulate(op.workspace(), x.dims, [&](const Coordinates& at) -> std::optional<Scalar> {
    const std::optional<Scalar> before = element_at(op.workspace(), x, at);
    const std::optional<Scalar> written =
        element_at(op.workspace(), value, joined(part_of(at, 0, axis), part_of(at, axis + 1)));
    if (!before || !written) return std::nullopt;
    return select(at[axis] == index, std::get<Expr>(*written), std::get<Expr>(*before));
  });
  exact.bounds = op.last_output().contents.bounds;
  op.last_output().contents = std::move(exact);
}

/// The result of nonzero(), if the elements are known and few of them are set.
std::optional<Tensor> known_nonzero(Op& op) {
  constexpr size_t kMaxListed = 256;
  const Tensor& x = op.input(0);
  const std::optional<std::vector<KnownFloat>> values = known_floats(op.builder(), op.input_id(0));
  if (!values || x.rank() == 0) return std::nullopt;
  std::vector<Scalar> found;
  for (int64_t position = 0; position < std::ssize(*values); ++position) {
    if (values->at(position).may_straddle(0) || found.size() > kMaxListed) return std::nullopt;
    for (int64_t axis = 0; values->at(position).value != 0 && axis < x.rank(); ++axis)
      found.emplace_back(floor_mod(floor_div(position, product(part_of(x.dims, axis + 1))), x.dim(axis)));
  }
  return Tensor{DType::Int64, {std::ssize(found) / x.rank(), x.rank()}, {.elements = found}, Source::Sizes, true};
}

void nonzero(Op& op) {
  if (std::optional<Tensor> known = known_nonzero(op)) return op.output_as_is(std::move(*known));
  const Tensor& x = op.input(0);
  const FloatRange range = traced_range(op.builder(), op.input_id(0));
  Expr count = x.size();
  if (range.lo <= 0) count = x.type == DType::Bool ? picked_count(op, 0) : op.data_dependent_size(0, x.size());
  Expr longest = 1;
  for (const Expr size : x.dims) longest = op.greatest(longest, size);
  op.output_as_is(chosen_positions({count, x.rank()}, longest, op.holds(count == x.size())));
  op.last_output().may_be_strided = true;
}

void bucketize(Op& op) {
  const Tensor& x = op.input(0);
  const Tensor& boundaries = op.input(1, 1, "the boundaries");
  op.unsure_if(is_complex(x.type) || is_complex(boundaries.type) || x.type == DType::Bool,
               "few kernels take this type");
  op.output_as_is(chosen_positions(x.dims, boundaries.dim(0) + 1));
}

void one_hot(Op& op) {
  const Tensor& indices = op.input(0);
  const Expr classes = op.integer(1, "the number of classes");
  op.common_type(indices.type, DType::Int64);
  op.abandon_if(classes == -1 || is_empty(indices.dims), "the number of classes depends on data");
  require_positions(op, 0, classes, 0);
  output_contiguous(op, {DType::Int64, joined(indices.dims, {classes}), {.bounds = Extremes{0, 1}}});
}

constexpr auto kIndexingRules = std::to_array<ShapeRule>({
    {"aten.bucketize", bucketize},
    {"aten.embedding", embedding},
    {"aten.gather", gather},
    {"aten.index", index},
    {"aten.index_select", index_select},
    {"aten.narrow", narrow_to},
    {"aten.nonzero", nonzero},
    {"aten.one_hot", one_hot},
    {"aten.scatter", scatter},
    {"aten.select", select_one},
    {"aten.select_scatter", select_scatter},
    {"aten.slice", slice},
    {"aten.split_with_sizes", split},
    {"aten.write", overwrite},
});

}  // namespace

std::span<const ShapeRule> indexing_rules() { return kIndexingRules; }

}  // namespace shapeproof::ir::aten
