// Operators that read at a tensor of indices or where a mask is set, and those that turn one into the other.
#include <algorithm>

#include "../history/positions.h"
#include "../history/ranges.h"
#include "indices.h"
#include "shapeproof/ir/aten/history.h"
#include "slicing.h"
#include "views.h"

namespace shapeproof::ir::aten {
namespace {

void output_picked(Op& op, Shape dims, Strides strides = Strides::Contiguous) {
  Tensor result = some_elements(op, std::move(dims));
  result.source = source_of_picked(op);
  op.output_as_is(std::move(result), {op.self_id(), Elements::Picked, strides});
}

void index_by_tensors(Op& op) {
  auto [dims, index_rank] = picks_of(op);
  // The result is laid out as the indices are, which a vector cannot bear on.
  const bool is_plain = dims.size() == 1 || (index_rank <= 1 && !op.self().may_be_strided);
  output_picked(op, std::move(dims), is_plain ? Strides::Contiguous : Strides::Plain);
}

void look_up_rows(Op& op) {
  const Tensor& table = op.self();
  if (table.rank() != 2) op.fail(Problem::RankMismatch, "the table must have rank 2, but has shape {}", table.dims);
  const Tensor& indices = op.tensor("indices");
  require_index_type(op, indices);
  require_positions(op, op.id("indices"), table.dim(0), 0);
  output_picked(op, joined(indices.dims, {table.dim(1)}));
}

void select_listed(Op& op) {
  const Tensor& x = op.self();
  const int64_t axis = listed_axis(op);
  const Expr count = op.tensor("index").size();
  op.require(x.rank() > 0 || count == 1, Problem::IndexOutOfRange, "a scalar takes one index, and gets {}", count);
  require_positions(op, op.id("index"), at_least_vector(x)[axis], 0);
  output_picked(op, x.rank() == 0 ? Shape{} : with_dim(x.dims, axis, count));
}

void gather_elements(Op& op) {
  check_element_indices(op);
  output_picked(op, op.tensor("index").dims);
}

void take_flat(Op& op) {
  const Expr size = op.self().size();
  require_long_indices(op, op.tensor("index"));
  require_positions(op, op.id("index"), size, -size);
  output_picked(op, op.tensor("index").dims);
}

void take_along(Op& op) {
  const Tensor& x = op.self();
  const Tensor& indices = op.tensor("indices");
  if (!op.has("dim")) {
    if (indices.type != DType::Int64) op.abandon_if_empty(indices.dims);
    require_index_type(op, indices);
    for (const Name name : {"self", "indices"}) doubt_view(op, op.id(name), {op.tensor(name).size()});
    require_positions(op, op.id("indices"), x.size(), 0);
    return output_picked(op, {indices.size()});
  }
  require_long_indices(op, indices);
  op.tensor("indices", op.tensor_of_least_rank("self", 1).rank());
  const int64_t axis = op.axis("dim", x.rank());
  Shape dims = op.broadcast(with_dim(x.dims, axis, indices.dim(axis)), indices.dims);
  // Any index is taken modulo the size.
  op.require(x.dim(axis) > 0 || is_empty(dims), Problem::IndexOutOfRange, "axis {} of {} has no element to take", axis,
             x.dims);
  output_picked(op, std::move(dims));
}

void select_masked(Op& op) {
  require_mask_type(op, op.tensor("mask"));
  output_picked(op, {picked_count(op, op.id("mask"), op.broadcast_operands())});
}

/// The positions of the elements that are not 0 along each axis, if the elements are known and few of them are set.
std::optional<std::vector<Shape>> known_nonzero(Op& op) {
  constexpr size_t kMaxListed = 256;
  const Shape dims = at_least_vector(op.self());
  const std::optional<std::vector<KnownFloat>> values = known_floats(op.builder(), op.self_id());
  if (!values) return std::nullopt;
  std::vector<Shape> columns(dims.size());
  for (int64_t position = 0; position < std::ssize(*values); ++position) {
    if (values->at(position).may_straddle(0) || columns[0].size() * dims.size() > kMaxListed) return std::nullopt;
    for (int64_t axis = 0; values->at(position).value != 0 && axis < std::ssize(dims); ++axis)
      columns[axis].push_back(floor_mod(floor_div(position, product(part_of(dims, axis + 1))), dims[axis]));
  }
  return columns;
}

Expr count_found(Op& op) {
  const FloatRange range = traced_range(op.builder(), op.self_id());
  if (range.lo > 0 || range.hi < 0) return op.self().size();
  return range.lo == range.hi ? 0 : nonzero_count(op, op.self_id());
}

Expr longest_axis(Op& op) {
  Expr longest = 1;
  for (const Expr size : op.self().dims) longest = op.greatest(longest, size);
  return longest;
}

void find_nonzero(Op& op) {
  const Tensor& x = op.self();
  if (const std::optional<std::vector<Shape>> columns = known_nonzero(op)) {
    Tensor rows{DType::Int64, {std::ssize(columns->front()), x.rank()}};
    for (size_t row = 0; row < columns->front().size(); ++row) {
      for (int64_t axis = 0; axis < x.rank(); ++axis) rows.contents.elements.emplace_back(columns->at(axis)[row]);
    }
    return op.output_as_is(std::move(rows), {});
  }
  const Expr count = count_found(op);
  op.output_as_is(chosen_positions({count, x.rank()}, longest_axis(op), op.holds(count == x.size())), {});
}

void find_nonzero_up_to(Op& op) {
  const Expr size = op.integer("size");
  const Expr filler = op.integer("fill_value");
  op.require(size >= 0, Problem::InvalidArgument, "the size is {}, and must be 0 or more", size);
  Tensor result = chosen_positions({size, op.self().rank()}, longest_axis(op));
  result.contents.bounds = Extremes{min(filler, 0), max(filler, longest_axis(op) - 1)};
  op.output_as_is(std::move(result), {});
}

void encode_one_hot(Op& op) {
  const Tensor& indices = op.self();
  op.common_type(indices.type, DType::Int64);
  Expr classes = op.integer("num_classes");
  op.require(classes > 0 || (classes == -1 && !is_empty(indices.dims)), Problem::InvalidArgument,
             "there are {} classes for indices of shape {}", classes, indices.dims);
  if (op.builder().branch(classes == -1)) {
    const Extremes bounds = extremes_of(op.workspace(), indices).value_or(Extremes{0, 0});
    op.abandon_if(!bounds.attained, "the number of classes depends on data");
    classes = bounds.hi + 1;
  }
  require_positions(op, op.self_id(), classes, 0);
  op.output({DType::Int64, joined(indices.dims, {classes}), {.bounds = Extremes{0, 1}}}, Strides::Contiguous);
}

constexpr auto kIndexing = std::to_array<Operator>({
    {"argwhere", find_nonzero},
    {"embedding", look_up_rows},
    {"gather", gather_elements},
    {"index", index_by_tensors},
    {"index_select", select_listed},
    {"masked_select", select_masked},
    {"nonzero", find_nonzero},
    {"nonzero_numpy", find_nonzero_by_axis},
    {"nonzero_static", find_nonzero_up_to},
    {"one_hot", encode_one_hot},
    {"take", take_flat},
    {"take_along_dim", take_along},
});

}  // namespace

void find_nonzero_by_axis(Op& op) {
  if (const std::optional<std::vector<Shape>> columns = known_nonzero(op)) {
    for (const Shape& column : *columns) op.output_as_is(integer_vector(column), {});
    return;
  }
  const Expr count = count_found(op);
  const bool has_all = op.holds(count == op.self().size());
  for (const Expr size : at_least_vector(op.self())) op.output_as_is(chosen_positions({count}, size, has_all), {});
}

std::span<const Operator> indexing_operators() { return kIndexing; }

}  // namespace shapeproof::ir::aten
