#include "indices.h"

#include <algorithm>

#include "../history/positions.h"
#include "shapeproof/ir/aten/history.h"

namespace shapeproof::ir::aten {

Shape at_least_vector(const Tensor& x) { return x.rank() == 0 ? Shape{1} : x.dims; }

void require_index_type(Op& op, const Tensor& indices) {
  if (indices.type != DType::Int64 && indices.type != DType::Int32)
    op.fail(Problem::TypeMismatch, "indices must be integers, but are {}", std::string(name_of(indices.type)));
}

void require_long_indices(Op& op, const Tensor& indices) {
  if (indices.type != DType::Int64)
    op.fail(Problem::TypeMismatch, "indices must be int64, but are {}", std::string(name_of(indices.type)));
}

void require_mask_type(Op& op, const Tensor& mask) {
  if (mask.type != DType::Bool)
    op.fail(Problem::TypeMismatch, "the mask must be bool, but is {}", std::string(name_of(mask.type)));
}

int64_t listed_axis(Op& op) {
  const int64_t axis = op.axis("dim", op.self().rank());
  const Tensor& indices = op.tensor("index");
  if (indices.rank() > 1)
    op.fail(Problem::IndexOutOfRange, "the indices have shape {}, and must be a list", indices.dims);
  require_index_type(op, indices);
  if (op.is("index_add") && op.self().rank() > 0) op.abandon_if_empty({op.self().dim(axis)});
  return axis;
}

void check_element_indices(Op& op) {
  const Shape dims = at_least_vector(op.self());
  const int64_t axis = op.axis("dim", std::ssize(dims));
  const Tensor& indices = op.tensor("index");
  const Shape picked = at_least_vector(indices);
  // Without a single index, nothing is checked.
  const Cond is_unused = is_empty(picked).with_tags({});
  if (picked.size() != dims.size()) {
    return op.require(is_unused, Problem::RankMismatch, "the indices must have rank {}, but have shape {}",
                      op.self().rank(), indices.dims);
  }
  if (indices.type != DType::Int64 && indices.type != DType::Int32) {
    return op.require(is_unused, Problem::TypeMismatch, "indices must be integers, but are {}",
                      std::string(name_of(indices.type)));
  }
  for (int64_t other = 0; other < std::ssize(dims); ++other) {
    op.require(other == axis || is_unused || picked[other] <= dims[other], Problem::SizeMismatch,
               "on axis {} the indices have size {}, but the input only {}", other, picked[other], dims[other]);
  }
  require_positions(op, op.id("index"), dims[axis], 0);
}

Expr nonzero_count(Op& op, ValueId id) {
  const Tensor& x = op.tensor_at(id);
  if (const std::optional<Scalar> all = is_integral(x.type) ? uniform_value(op.workspace(), x) : std::nullopt)
    return select(std::get<Expr>(*all) != 0, x.size(), 0);
  if (x.contents.bounds && x.contents.bounds->lo.bounds().lo > 0) return x.size();
  const std::optional<std::vector<KnownFloat>> values = known_floats(op.builder(), id);
  if (values && std::ranges::none_of(*values, [](KnownFloat value) { return value.may_straddle(0); }))
    return std::ssize(*values) - std::ranges::count(*values, 0, &KnownFloat::value);
  std::map<ValueId, Expr>& counts = op.builder().program().mask_counts;
  const auto found = counts.find(id);
  if (found != counts.end()) return found->second;
  return counts[id] = op.data_dependent_size(0, x.size());
}

Expr picked_count(Op& op, ValueId mask, const Shape& dims) {
  const Shape& own = op.tensor_at(mask).dims;
  const size_t added = dims.size() - own.size();
  Expr count = nonzero_count(op, mask);
  for (size_t axis = 0; axis < dims.size(); ++axis) {
    if (axis < added || !own[axis - added].is(dims[axis]))
      count = count * (axis < added ? dims[axis] : op.choose(own[axis - added] == dims[axis], 1, dims[axis]));
  }
  return count;
}

namespace {

bool serves_as_mask(const Tensor& index) { return index.type == DType::Bool || index.type == DType::UInt8; }

void require_mask_fits(Op& op, const Tensor& mask, int64_t axis) {
  const Tensor& x = op.self();
  for (int64_t part = 0; part < mask.rank(); ++part) {
    op.require(mask.dim(part) == x.dim(axis + part), Problem::IndexOutOfRange,
               "a mask of shape {} does not fit axis {} of {}", mask.dims, axis + part, x.dims);
  }
}

}  // namespace

Picks picks_of(Op& op) {
  const Tensor& x = op.self();
  Shape picked;
  Shape kept;
  std::vector<std::pair<ValueId, Expr>> positions;  // with the size of their axis
  std::optional<size_t> kept_before;
  bool is_interrupted = false;
  int64_t axis = 0;
  for (const ValueId id : op.ids("indices")) {
    const Tensor* index = id == kAbsent ? nullptr : &op.tensor_at(id);
    const int64_t covered = index && serves_as_mask(*index) ? index->rank() : 1;
    op.abandon_if(covered == 0, "indexing by a single boolean is not modelled");
    if (axis + covered > x.rank())
      op.fail(Problem::IndexOutOfRange, "there are too many indices for the shape {}", x.dims);
    if (!index) {
      kept.push_back(x.dim(axis++));
      continue;
    }
    kept_before = kept_before.value_or(kept.size());
    is_interrupted = kept_before != kept.size();
    if (serves_as_mask(*index)) {
      require_mask_fits(op, *index, axis);
      picked = op.broadcast(picked, {nonzero_count(op, id)});
    } else {
      require_index_type(op, *index);
      picked = op.broadcast(picked, index->dims);
      positions.emplace_back(id, x.dim(axis));
    }
    axis += covered;
  }
  if (!kept_before) op.fail(Problem::InvalidArgument, "it needs at least one tensor of indices");
  kept = joined(std::move(kept), part_of(x.dims, axis));
  for (const auto& [id, size] : positions) {
    op.require(size > 0 || is_empty(picked).with_tags({}), Problem::IndexOutOfRange, "it indexes an empty axis of {}",
               x.dims);
    const std::optional<Extremes> ends = extremes_of(op.workspace(), op.tensor_at(id));
    const Cond are_valid = ends ? ends->lo >= -size && ends->hi < size : false;
    op.abandon_if((is_empty(kept) || is_empty(picked)) && !is_empty(op.tensor_at(id).dims) && !are_valid,
                  "only some kernels check indices that select nothing");
    require_positions(op, id, size, -size);
  }
  // Indices with a slice between them send their axes to the front.
  kept.insert(kept.begin() + static_cast<ptrdiff_t>(is_interrupted ? 0 : *kept_before), picked.begin(), picked.end());
  return {std::move(kept), picked.size()};
}

Source source_of_picked(Op& op) {
  Source elements = Source::Sizes;
  Source indices = Source::Sizes;
  for (size_t input = 0; input < op.input_count(); ++input) {
    const Parameter& parameter = op.parameter_of_input(input);
    if (!op.has_input(input) || parameter.kind == Kind::Out) continue;
    Source& source = parameter.picks_elements() ? indices : elements;
    source = std::max(source, op.input(input).source);
  }
  if (elements != Source::Sizes || indices == Source::Sizes) return elements;
  return is_integral(op.self().type) ? Source::Counts : Source::Data;
}

}  // namespace shapeproof::ir::aten
