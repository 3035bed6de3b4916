// Operators that combine the elements along some axes.
#include <algorithm>

#include "arguments.h"
#include "positions.h"
#include "shapeproof/ir/history.h"

namespace shapeproof::ir::aten {
namespace {

/// The shape left by reducing input 0 over the axes of input 1. Input 2 says whether to keep them.
Shape reduced_shape(Op& op, bool needs_elements) {
  const Tensor& x = op.input(0);
  const std::vector<bool> is_reduced = axes_at(op, 1, x.rank());
  const bool keeps = flag_at(op, 2);
  Shape dims;
  for (int64_t axis = 0; axis < x.rank(); ++axis) {
    if (is_reduced[axis] && needs_elements) {
      op.require(x.dim(axis) > 0, op.has_input(1) ? Problem::IndexOutOfRange : Problem::InputTooSmall,
                 "axis {} of {} has no element to choose", axis, x.dims);
    }
    if (!is_reduced[axis] || keeps) dims.push_back(is_reduced[axis] ? 1 : x.dim(axis));
  }
  return dims;
}

DType accumulated(DType type) { return is_integral(type) ? DType::Int64 : type; }

/// The value of every element of an integer tensor, if they are all the same.
std::optional<Expr> uniform_integer(Op& op, const Tensor& x) {
  const std::optional<Scalar> value = is_integral(x.type) ? uniform_value(op.workspace(), x) : std::nullopt;
  return value ? std::optional(std::get<Expr>(*value)) : std::nullopt;
}

/// The sums along one short axis, as in the coordinates of a grid.
Contents short_sums(Op& op, const Shape& dims, const std::vector<bool>& is_reduced) {
  constexpr int64_t kMaxTerms = 4;
  const Tensor& x = op.input(0);
  if (x.type != DType::Int64 || x.rank() == 0 || !has_values(x) || std::ranges::count(is_reduced, true) != 1) return {};
  const int64_t axis = std::ranges::find(is_reduced, true) - is_reduced.begin();
  const std::optional<int64_t> terms = element_count({x.dim(axis)}, kMaxTerms);
  if (!terms) return {};
  return tabulate(op.workspace(), dims, [&](Coordinates at) -> std::optional<Scalar> {
    if (at.size() < x.dims.size()) at.insert(at.begin() + axis, 0);
    Expr total = 0;
    for (int64_t term = 0; term < *terms; ++term) {
      const std::optional<Scalar> element = element_at(op.workspace(), x, with_dim(at, axis, term));
      if (!element) return std::nullopt;
      total = total + std::get<Expr>(*element);
    }
    return total;
  });
}

void sum(Op& op) {
  const Tensor& x = op.input(0);
  Tensor result{accumulated(x.type), reduced_shape(op, false)};
  const std::vector<bool> is_reduced = axes_at(op, 1, x.rank());
  Expr count = 1;
  for (int64_t axis = 0; axis < x.rank(); ++axis) count = is_reduced[axis] ? count * x.dim(axis) : count;
  if (const std::optional<Expr> each = uniform_integer(op, x)) {
    result.contents.formula = *each * count;
  } else if (is_integral(x.type) && result.size().is(1) && !x.contents.elements.empty()) {
    Expr total = 0;
    for (const Scalar& element : x.contents.elements) total = total + std::get<Expr>(element);
    result.contents.elements = {total};
  } else if (const auto bounds = x.type == DType::Bool ? Extremes{0, 1} : extremes_of(op.workspace(), x)) {
    result.contents = short_sums(op, result.dims, is_reduced);
    result.contents.bounds = {bounds->lo * count, bounds->hi * count};
  }
  output_contiguous(op, std::move(result));
}

void multiply_all(Op& op) { output_contiguous(op, {accumulated(op.input(0).type), reduced_shape(op, false)}); }

void statistic(Op& op) {
  const DType type = op.input(0).type;
  require_floating(op, op.input(0));
  output_contiguous(op, {op.name() == "aten.mean" ? type : as_real(type), reduced_shape(op, false)});
}

void log_sum_exp(Op& op) {
  abandon_if_empty(op, op.input(0).dims);
  output_contiguous(op, {is_integral(op.input(0).type) ? DType::Float32 : op.input(0).type, reduced_shape(op, false)});
}

void truth(Op& op) {
  output_contiguous(op, {op.input(0).type == DType::UInt8 ? DType::UInt8 : DType::Bool, reduced_shape(op, false)});
}

/// The length of the axis of input 1, or else of the flattened tensor.
Expr lane_length(Op& op) {
  const Tensor& x = op.input(0);
  return op.has_input(1) && x.rank() > 0 ? x.dim(axis_at(op, 1, x.rank())) : x.size();
}

/// Where the extreme of each lane lies, if the elements are known and rounding cannot change it.
std::vector<Scalar> known_extreme_positions(Op& op, bool is_max) {
  constexpr int64_t kMaxLanes = 256;
  const Tensor& x = op.input(0);
  const std::optional<std::vector<KnownFloat>> values = known_floats(op.builder(), op.input_id(0));
  if (!values || values->empty()) return {};
  const int64_t length = lane_length(op).known().value_or(1);
  const int64_t step =
      op.has_input(1) ? product(part_of(x.dims, axis_at(op, 1, x.rank()) + 1)).known().value_or(1) : int64_t{1};
  if (std::ssize(*values) / length > kMaxLanes) return {};
  std::vector<Scalar> found;
  for (int64_t lane = 0; lane < std::ssize(*values) / length; ++lane) {
    const auto at = [&](int64_t index) { return values->at((lane / step * length + index) * step + lane % step); };
    int64_t best = 0;
    for (int64_t index = 1; index < length; ++index) {
      if (at(index).may_straddle(at(best).value) || at(best).may_straddle(at(index).value)) return {};
      if (is_max ? at(index).value > at(best).value : at(index).value < at(best).value) best = index;
    }
    found.emplace_back(Expr(best));
  }
  return found;
}

Tensor extreme_positions(Op& op, Shape dims, bool is_max) {
  std::vector<Scalar> known = known_extreme_positions(op, is_max);
  if (known.empty()) return chosen_positions(std::move(dims), lane_length(op));
  return {DType::Int64, std::move(dims), {.elements = std::move(known)}};
}

void require_order(Op& op) { op.unsure_if(is_complex(op.input(0).type), "few kernels take complex numbers"); }

template <bool kIsMax>
void extreme(Op& op) {
  const Tensor& x = op.input(0);
  require_order(op);
  Tensor result{x.type, reduced_shape(op, true)};
  std::optional<Extremes>& bounds = result.contents.bounds = extremes_of(op.workspace(), x);
  if (bounds && bounds->attained && (result.size().is(1) || bounds->lo.is(bounds->hi))) {
    result.contents.formula = kIsMax ? bounds->hi : bounds->lo;
    bounds.reset();
  } else if (bounds) {
    bounds->attained = false;
  }
  const Shape dims = result.dims;
  output_contiguous(op, std::move(result));
  if (op.output_count() > 1) op.output_as_is(extreme_positions(op, dims, kIsMax));
}

void extreme_position(Op& op) {
  op.unsure_if(op.input(0).type == DType::Bool, "few kernels take booleans");
  require_order(op);
  op.output_as_is(extreme_positions(op, reduced_shape(op, true), op.name() == "aten.argmax"));
}

void median(Op& op) {
  const Tensor& x = op.input(0);
  op.abandon_if(x.type == DType::Bool || is_empty(x.dims), "booleans and empty tensors are not modelled here");
  require_order(op);
  const Shape dims = reduced_shape(op, true);
  Tensor result{x.type, dims, {.bounds = extremes_of(op.workspace(), x)}};
  if (result.contents.bounds) result.contents.bounds->attained = false;
  auto values = is_integral(x.type) && product(dims).is(1) ? known_floats(op.builder(), op.input_id(0)) : std::nullopt;
  if (values && std::ranges::all_of(*values, &KnownFloat::is_exact)) {
    std::ranges::sort(*values, {}, &KnownFloat::value);
    result.contents = {.elements = {Expr(static_cast<int64_t>(values->at((values->size() - 1) / 2).value))}};
  }
  output_contiguous(op, std::move(result));
  if (op.output_count() > 1) op.output_as_is(chosen_positions(dims, lane_length(op)));
}

void cumulative_sum(Op& op) {
  const Tensor& x = op.input(0);
  const int64_t axis = axis_at(op, 1, x.rank());
  Tensor result{accumulated(x.type), x.dims};
  if (const std::optional<Expr> each = x.rank() > 0 ? uniform_integer(op, x) : std::nullopt) {
    result.contents = tabulate(op.workspace(), x.dims, [&](const Coordinates& at) { return *each * (at[axis] + 1); });
  } else if (is_integral(x.type) && x.rank() == 1) {
    Expr total = 0;
    for (const Scalar& element : x.contents.elements)
      result.contents.elements.emplace_back(total = total + std::get<Expr>(element));
  }
  const std::optional<Extremes> terms = x.type == DType::Bool ? Extremes{0, 1} : extremes_of(op.workspace(), x);
  if (terms && !has_values(result))
    result.contents.bounds = {min(terms->lo, terms->lo * lane_length(op)), max(terms->hi, terms->hi * lane_length(op))};
  output_contiguous(op, std::move(result));
}

void softmax(Op& op) {
  axis_at(op, 1, op.input(0).rank());
  abandon_if_empty(op, is_integral(op.input(0).type) ? op.input(0).dims : Shape{});
  require_floating(op, op.input(0));
  require_order(op);
  output_contiguous(op, {op.input(0).type, op.input(0).dims});
}

void sort(Op& op) {
  const Tensor& x = op.input(0);
  axis_at(op, 1, x.rank());
  require_order(op);
  op.output({x.type, x.dims, {.bounds = extremes_of(op.workspace(), x)}});
  op.output(chosen_positions(x.dims, lane_length(op), true));
}

void top_k(Op& op) {
  const Tensor& x = op.input(0);
  op.abandon_if(x.rank() == 0 || x.type == DType::Bool, "scalars and booleans are not modelled here");
  const int64_t axis = axis_at(op, 2, x.rank());
  const Expr k = op.integer(1, "k");
  op.require(k >= 0 && k <= x.dim(axis), Problem::InputTooSmall, "cannot take the top {} of {}", k, x.dim(axis));
  require_order(op);
  Tensor values{x.type, with_dim(x.dims, axis, k), {.bounds = extremes_of(op.workspace(), x)}};
  if (values.contents.bounds) values.contents.bounds->attained = false;
  output_contiguous(op, std::move(values));
  op.output_as_is(chosen_positions(with_dim(x.dims, axis, k), x.dim(axis), op.holds(k == x.dim(axis))));
}

constexpr auto kReductionRules = std::to_array<ShapeRule>({
    {"aten.all", truth},
    {"aten.amax", extreme<true>},
    {"aten.amin", extreme<false>},
    {"aten.any", truth},
    {"aten.argmax", extreme_position},
    {"aten.argmin", extreme_position},
    {"aten.cumsum", cumulative_sum},
    {"aten.log_softmax", softmax},
    {"aten.logsumexp", log_sum_exp},
    {"aten.max", extreme<true>},
    {"aten.mean", statistic},
    {"aten.median", median},
    {"aten.min", extreme<false>},
    {"aten.norm", statistic},
    {"aten.prod", multiply_all},
    {"aten.softmax", softmax},
    {"aten.sort", sort},
    {"aten.std", statistic},
    {"aten.sum", sum},
    {"aten.topk", top_k},
    {"aten.var", statistic},
});

}  // namespace

std::span<const ShapeRule> reduction_rules() { return kReductionRules; }

}  // namespace shapeproof::ir::aten
