// Operators that read or write at indices held in a tensor.
#include <algorithm>

#include "shared.h"

namespace shapeproof::ir {
namespace {

void require_valid(Op& op, const Tensor& indices, Expr size) {
  if (indices.type != DType::Int64 && indices.type != DType::Int32 && indices.type != DType::Unknown) {
    op.fail(Problem::TypeMismatch, "indices must be integers, but are {}", std::string(name_of(indices.type)));
  }
  require_indices(op, indices, size, -size);
}

/// Reads `data` at coordinates that depend on an element of `indices`.
Tensor gathered(Op& op, const Tensor& data, const Tensor& indices, int64_t axis, Shape dims,
                const CoordinateMap& index_at, const std::function<Coordinates(const Coordinates&, Expr)>& data_at) {
  Workspace& workspace = op.workspace();
  // What is read is as good an index as the data was, however it was picked.
  Tensor result{data.type, std::move(dims), {}, std::max(data.source, std::min(indices.source, Source::Data))};
  if (has_values(data)) {
    result.contents = tabulate(workspace, result.dims, [&](const Coordinates& at) -> std::optional<Scalar> {
      const std::optional<Scalar> index = element_at(workspace, indices, index_at(at));
      if (!index) return uniform_value(workspace, data);
      const Expr stated = std::get<Expr>(*index);
      return element_at(workspace, data, data_at(at, select(stated < 0, stated + data.dim(axis), stated)));
    });
  }
  if (result.contents.elements.empty()) result.contents.bounds = extremes_of(workspace, data);
  if (result.contents.bounds) result.contents.bounds->attained = false;
  return result;
}

}  // namespace

Tensor gathered_along(Op& op, int64_t axis) {
  const Tensor& data = op.input(0);
  const Tensor& indices = op.input(1);
  axis = op.axis(axis, data.rank());
  require_valid(op, indices, data.dim(axis));
  const auto spliced = [&](const Shape& outer, const Shape& middle, int64_t resume) {
    return joined(joined(part_of(outer, 0, axis), middle), part_of(outer, resume));
  };
  const int64_t end = axis + indices.rank();
  return gathered(
      op, data, indices, axis, spliced(data.dims, indices.dims, axis + 1),
      [&](const Coordinates& at) { return part_of(at, axis, end); },
      [&](const Coordinates& at, Expr index) { return spliced(at, {index}, end); });
}

namespace {

void gather(Op& op) { op.output_as_is(gathered_along(op, op.int_attribute("axis", 0))); }

/// Checks the indices of GatherElements or ScatterElements, and returns the axis.
int64_t check_element_indices(Op& op) {
  const Tensor& data = op.input_of_least_rank(0, 1, "the data");
  const Tensor& indices = op.input(1, data.rank(), "the indices");
  const int64_t axis = op.axis(op.int_attribute("axis", 0), data.rank());
  for (int64_t other = 0; other < data.rank(); ++other) {
    if (other == axis) continue;
    op.require(indices.dim(other) <= data.dim(other), Problem::SizeMismatch,
               "on axis {} the indices have size {}, but the data only {}", other, indices.dim(other), data.dim(other));
  }
  require_valid(op, indices, data.dim(axis));
  return axis;
}

void gather_elements(Op& op) {
  const int64_t axis = check_element_indices(op);
  op.output_as_is(gathered(op, op.input(0), op.input(1), axis, op.input(1).dims, std::identity(),
                           [&](const Coordinates& at, Expr index) { return with_dim(at, axis, index); }));
}

Tensor overwritten(Op& op, const Tensor& data, const Tensor& updates) {
  Tensor result{op.common_type(data.type, updates.type), data.dims};
  const std::optional<Extremes> before = extremes_of(op.workspace(), data);
  const std::optional<Extremes> written = extremes_of(op.workspace(), updates);
  if (before && written && op.text_attribute("reduction", "none") == "none")
    result.contents.bounds = union_extremes(*before, *written);
  return result;
}

/// Exporters assign to an entry of a shape this way.
Contents scattered_vector(Op& op, const Tensor& data, const Tensor& indices, const Tensor& updates) {
  const std::vector<Scalar>& positions = indices.contents.elements;
  if (data.rank() != 1 || positions.empty() || positions.size() != updates.contents.elements.size()) return {};
  if (op.text_attribute("reduction", "none") != "none") return {};
  Contents contents{.elements = data.contents.elements};
  const int64_t size = std::ssize(contents.elements);
  for (size_t i = 0; i < positions.size(); ++i) {
    const std::optional<int64_t> position = std::get<Expr>(positions[i]).known();
    if (!position || *position < -size || *position >= size) return {};
    contents.elements[(*position + size) % size] = updates.contents.elements[i];
  }
  return contents;
}

void output_scattered(Op& op) {
  Tensor result = overwritten(op, op.input(0), op.input(2));
  Contents exact = scattered_vector(op, op.input(0), op.input(1), op.input(2));
  if (!exact.elements.empty()) result.contents = std::move(exact);
  op.output(std::move(result));
}

void scatter_elements(Op& op) {
  op.expect_shape(2, op.input(1).dims, "the updates");
  check_element_indices(op);
  output_scattered(op);
}

/// The operator that made a tensor of indices, not counting those that only change its integer type.
const Operation& maker_of(const Program& program, ValueId id) {
  const Operation& producer = program.operations[program.values[id].producer];
  if (producer.call->name != "Cast" && producer.call->name != "Identity") return producer;
  const DType from = std::get<Tensor>(program.values[producer.inputs[0]].value).type;
  const bool is_lossless = from == DType::Int32 || from == std::get<Tensor>(program.values[id].value).type;
  return is_lossless ? maker_of(program, producer.inputs[0]) : producer;
}

/// The columns of a tensor of index tuples. What it was made from says more than it does: of concatenated
/// columns one may come from data and another from sizes, and NonZero bounds each column by an axis of its mask.
std::vector<Tensor> index_columns(Op& op, int64_t depth) {
  const Tensor& indices = op.input(1);
  const Program& program = op.builder().program();
  const auto tensor_at = [&](ValueId id) -> const Tensor& { return std::get<Tensor>(program.values[id].value); };
  const Operation& maker = maker_of(program, op.input_id(1));
  const Shape column_dims = with_dim(indices.dims, -1, 1);
  std::vector<Tensor> columns;
  if (maker.call->name == "Concat" && std::ssize(maker.inputs) == depth) {
    for (const ValueId id : maker.inputs) {
      const auto matches = [&](Expr a, Expr b) { return op.holds(a == b); };
      if (std::ranges::equal(tensor_at(id).dims, column_dims, matches)) columns.push_back(tensor_at(id));
    }
  } else if (maker.call->name == "Transpose" && maker_of(program, maker.inputs[0]).call->name == "NonZero") {
    const Tensor& mask = tensor_at(maker_of(program, maker.inputs[0]).inputs[0]);
    const Expr count = tensor_at(maker.inputs[0]).dim(1);
    for (const Expr size : indices.dim(0).is(count) && !count.is(depth) ? mask.dims : Shape{}) {
      columns.push_back(
          {indices.type, column_dims, {.bounds = Extremes{0, size - 1, count.is(mask.size())}}, Source::Counts});
    }
  }
  if (std::ssize(columns) == depth) return columns;
  columns.clear();
  for (int64_t column = 0; column < depth; ++column)
    columns.push_back(slice_along(op, indices, indices.rank() - 1, column, 1));
  return columns;
}

/// Checks the index tuples of GatherND or ScatterND, and returns the shape of what they select.
Shape check_tuple_indices(Op& op, int64_t batch_axes, bool skips_empty_result) {
  const Tensor& data = op.input_of_least_rank(0, 1, "the data");
  const Tensor& indices = op.input_of_least_rank(1, batch_axes + 1, "the indices");
  const int64_t depth = op.fixed(indices.dim(-1), "the length of an index tuple");
  if (depth > data.rank() - batch_axes)
    op.fail(Problem::RankMismatch, "tuples of {} indices do not fit the shape {}", depth, data.dims);
  for (int64_t axis = 0; axis < batch_axes; ++axis) {
    op.unchecked(indices.dim(axis) != data.dim(axis), "the indices have batch {} and the data {}", indices.dim(axis),
                 data.dim(axis));
  }
  Shape dims = joined(part_of(indices.dims, 0, -1), part_of(data.dims, batch_axes + depth));
  const Cond is_checked = skips_empty_result ? !is_empty(dims) : Cond(true);
  if (op.holds(!is_checked)) return dims;
  const std::vector<Tensor> columns = index_columns(op, depth);
  for (int64_t column = 0; column < depth; ++column) {
    Tensor used = columns[column];
    // An axis of size 0 stands for "not checked".
    if (!op.holds(is_checked)) {
      used.contents = {.bounds = extremes_of(op.workspace(), used)};
      used.dims = {select(is_checked, 1, 0)};
    }
    require_valid(op, used, data.dim(batch_axes + column));
  }
  return dims;
}

void gather_nd(Op& op) {
  const int64_t batch_axes = op.int_attribute("batch_dims", 0);
  if (batch_axes < 0 || batch_axes > op.input(0).rank())
    op.fail(Problem::InvalidArgument, "batch_dims is {}", batch_axes);
  op.abandon_if_empty(op.input(0).dims);
  Tensor result{op.input(0).type, check_tuple_indices(op, batch_axes, true)};
  result.contents.formula = uniform_value(op.workspace(), op.input(0));
  result.contents.bounds = extremes_of(op.workspace(), op.input(0));
  if (result.contents.bounds) result.contents.bounds->attained = false;
  result.source = std::max(op.input(0).source, std::min(op.input(1).source, Source::Data));
  op.output_as_is(std::move(result));
}

void scatter_nd(Op& op) {
  op.expect_shape(2, check_tuple_indices(op, 0, false), "the updates");
  output_scattered(op);
}

void one_hot(Op& op) {
  const Tensor& indices = op.input(0);
  const Expr depth = op.integer(1, "the depth");
  op.require(depth > 0, Problem::InvalidArgument, "the depth is {}, and must be positive", depth);
  op.expect_shape(2, {2}, "the values");
  const int64_t axis = op.axis(op.int_attribute("axis", -1), indices.rank() + 1);
  op.abandon_if_empty(part_of(indices.dims, 0, axis));
  Shape dims = indices.dims;
  dims.insert(dims.begin() + axis, depth);
  op.output(op.input(2).type, std::move(dims));
}

void tensor_scatter(Op& op) {
  const Tensor& cache = op.input_of_least_rank(0, 2, "the cache");
  const int64_t axis = op.axis(op.int_attribute("axis", -2), cache.rank());
  const Expr length = op.input(1, cache.rank(), "the update").dim(axis);
  op.expect_shape(1, with_dim(cache.dims, axis, length), "the update");
  op.require(length <= cache.dim(axis), Problem::IndexOutOfRange, "an update of length {} does not fit a cache of {}",
             length, cache.dim(axis));
  op.expect_shape(2, {cache.dim(0)}, "the write indices");
  if (op.has_input(2) && op.text_attribute("mode", "linear") == "linear")
    require_indices(op, op.input(2), cache.dim(axis) - length + 1, 0);
  same_shape(op);
}

constexpr auto kIndexingRules = std::to_array<ShapeRule>({
    {"Gather", gather},
    {"GatherElements", gather_elements},
    {"GatherND", gather_nd},
    {"OneHot", one_hot},
    {"Scatter", scatter_elements},
    {"ScatterElements", scatter_elements},
    {"ScatterND", scatter_nd},
    {"TensorScatter", tensor_scatter},
});

}  // namespace

std::span<const ShapeRule> indexing_rules() { return kIndexingRules; }

}  // namespace shapeproof::ir
