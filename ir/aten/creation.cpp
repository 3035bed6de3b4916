// Operators that make a tensor from sizes, or copy one.
#include <algorithm>
#include <cmath>

#include "arguments.h"
#include "positions.h"
#include "ranges.h"
#include "shapeproof/ir/history.h"

namespace shapeproof::ir::aten {
namespace {

Tensor sized(Op& op, size_t input) {
  Tensor tensor{op.type_attribute("dtype", DType::Float32), op.integers(input)};
  for (const Expr size : tensor.dims)
    op.require(size >= 0, Problem::InvalidArgument, "the shape {} has the negative size {}", tensor.dims, size);
  return tensor;
}

void unset(Op& op) {
  Tensor tensor = sized(op, 0);
  if (op.name() != "aten.empty") require_floating(op, tensor);
  tensor.source = Source::Data;
  op.output_as_is(std::move(tensor));
}

void full(Op& op) {
  Tensor tensor = sized(op, 0);
  const Tensor& value = op.input(1, 0, "the value");
  const std::optional<Scalar> element = is_integral(tensor.type) ? element_at(op.workspace(), value, {}) : std::nullopt;
  if (element) tensor.contents.formula = convert(*element, tensor.type);
  tensor.source = value.source;
  op.output_as_is(std::move(tensor));
}

void random_integers(Op& op) {
  const Expr low = op.integer(0, "low");
  const Expr high = op.integer(1, "high");
  op.require(low < high, Problem::InvalidArgument, "no integer lies in {} up to {}", low, high);
  Tensor tensor = sized(op, 2);
  if (const std::optional<Interval> range = integer_range(tensor.type)) {
    if (tensor.type != DType::Int64)
      op.require(is_empty(tensor.dims) || (low >= narrow(range->lo) && high - 1 <= narrow(range->hi)),
                 Problem::InvalidArgument, "{} up to {} do not fit the type {}", low, high,
                 std::string(name_of(tensor.type)));
    tensor.contents.bounds = {low, high - 1};
  }
  op.output_as_is(std::move(tensor));
}

void permutation(Op& op) {
  const Expr count = op.integer(0, "n");
  op.require(count >= 0, Problem::InvalidArgument, "cannot shuffle {} elements", count);
  op.output_as_is(chosen_positions({count}, count, true));
}

void multinomial(Op& op) {
  constexpr int64_t kMaxCategories = int64_t{1} << 24;
  const Tensor& weights = op.input(0);
  if (weights.rank() != 1 && weights.rank() != 2)
    op.fail(Problem::RankMismatch, "the weights must have rank 1 or 2, but have shape {}", weights.dims);
  if (!is_floating(weights.type))
    op.fail(Problem::TypeMismatch, "the weights must be float, but are {}", std::string(name_of(weights.type)));
  abandon_if_empty(op, weights.dims);
  const Expr categories = weights.dim(-1);
  const Expr count = op.integer(1, "the number of samples");
  const bool replaces = flag_at(op, 2);
  op.require(count > 0 && (replaces || count <= categories), Problem::InputTooSmall, "cannot draw {} of {}", count,
             categories);
  op.require(categories <= kMaxCategories, Problem::InvalidArgument, "there are {} categories, and at most {} can be",
             categories, kMaxCategories);
  require_weights(op, 0, FloatRange{}.hi, "a weight");
  if (float_range(op.builder(), op.input_id(0)).hi == 0) op.fail(Problem::InvalidArgument, "all the weights are 0");
  op.output_as_is(
      chosen_positions(with_dim(weights.dims, -1, count), categories, !replaces && op.holds(count == categories)));
}

void arange(Op& op) {
  const Expr start = op.integer(0, "start");
  const Expr end = op.integer(1, "end");
  const Expr step = op.integer(2, "step");
  op.require((step > 0 && end >= start) || (step < 0 && end <= start), Problem::InvalidArgument,
             "steps of {} do not lead from {} to {}", step, start, end);
  Tensor tensor{op.type_attribute("dtype", DType::Int64), {ceil_div(end - start, step)}};
  if (is_integral(tensor.type))
    tensor.contents =
        tabulate(op.workspace(), tensor.dims, [&](const Coordinates& at) { return start + at[0] * step; });
  op.output(std::move(tensor));
}

/// The shape, then the elements in order if they are followed.
void literal(Op& op) {
  Tensor tensor = sized(op, 0);
  if (op.has_input(1) && is_integral(tensor.type)) tensor.contents = cast_to(op, op.input(1), tensor.type).contents;
  op.output(std::move(tensor));
}

void linspace(Op& op) {
  const Expr steps = op.integer(2, "the number of steps");
  op.require(steps >= 0, Problem::InvalidArgument, "the number of steps is {}", steps);
  op.abandon_if(op.input(0).rank() > 0 || op.input(1).rank() > 0, "bounds with axes are not modelled");
  op.output(op.type_attribute("dtype", DType::Float32), {steps});
}

/// What a cast to integers makes of the floats of input 0.
Contents truncated_floats(Op& op) {
  constexpr size_t kMaxListed = 256;
  const std::optional<std::vector<KnownFloat>> floats = known_floats(op.builder(), op.input_id(0));
  if (!floats || floats->empty()) {
    const FloatRange range = traced_range(op.builder(), op.input_id(0));
    const bool is_exact = range.lo >= -kExactInFloat && range.hi <= kExactInFloat;
    if (!is_exact) return {};
    return {.bounds = Extremes{static_cast<int64_t>(range.lo), static_cast<int64_t>(range.hi)}};
  }
  std::vector<int64_t> integers;
  for (const KnownFloat element : *floats) {
    const double nearest = std::nearbyint(element.value);
    if (std::abs(nearest) > kExactInFloat || (nearest != 0 && element.may_straddle(nearest))) return {};
    integers.push_back(static_cast<int64_t>(element.value));
  }
  Contents contents{.bounds = Extremes{std::ranges::min(integers), std::ranges::max(integers), true}};
  if (integers.size() <= kMaxListed) contents.elements.assign(integers.begin(), integers.end());
  return contents;
}

void convert_to(Op& op) {
  Tensor tensor = cast_to(op, op.input(0), op.type_attribute("dtype", op.input(0).type));
  if (!is_integral(tensor.type)) tensor.contents = {};
  if (is_floating(op.input(0).type) && (tensor.type == DType::Int64 || tensor.type == DType::Int32))
    tensor.contents = truncated_floats(op);
  op.output(std::move(tensor));
}

void copy(Op& op) { op.output(op.input(0)); }

/// With one channel it may copy nothing, and keep strides that a convolution takes for channels-last.
void contiguous(Op& op) {
  const Tensor& x = op.input(0);
  output_contiguous(op, Tensor(x));
  op.last_output().may_be_strided = x.may_be_strided && x.rank() >= 4 && x.dim(1).is(1);
}

constexpr auto kCreationRules = std::to_array<ShapeRule>({
    {"aten.alias", copy},
    {"aten.arange", arange},
    {"aten.clone", copy},
    {"aten.contiguous", contiguous},
    {"aten.empty", unset},
    {"aten.full", full},
    {"aten.linspace", linspace},
    {"aten.multinomial", multinomial},
    {"aten.rand", unset},
    {"aten.randint", random_integers},
    {"aten.randn", unset},
    {"aten.randperm", permutation},
    {"aten.tensor", literal},
    {"aten.to", convert_to},
});

}  // namespace

std::span<const ShapeRule> creation_rules() { return kCreationRules; }

}  // namespace shapeproof::ir::aten
