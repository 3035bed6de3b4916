// Operators that draw at random.
#include <limits>

#include "../history/positions.h"
#include "../history/ranges.h"
#include "creation.h"
#include "numbers.h"

namespace shapeproof::ir::aten {
namespace {

void output_drawn(Op& op, Tensor tensor) {
  op.output_as_is(std::move(tensor), {.elements = Elements::Drawn, .strides = Strides::Contiguous});
}

/// In the shape of the input.
void draw_each(Op& op) { output_drawn(op, {op.type(), op.self().dims, {}, Source::Data}); }

void draw_floats(Op& op) {
  Tensor tensor = new_tensor(op);
  tensor.source = Source::Data;
  output_new(op, std::move(tensor), Elements::Drawn);
}

/// A single float may be a coin that the program branches on.
void name_sole_draw(Op& op, std::optional<double> lo, std::optional<double> hi) {
  Op::Result& result = op.results().back();
  if (result.tensor.size().is(1) && lo && hi && *lo < *hi)
    result.derivation.draw = draw_uniformly(op.builder(), *lo, *hi);
}

void draw_fractions(Op& op) {
  draw_floats(op);
  name_sole_draw(op, 0, 1);
}

/// Gives a tensor the integers from `low` up to `high`.
void spread_integers(Op& op, Tensor& tensor, Expr low, Expr high) {
  op.require(low < high, Problem::InvalidArgument, "no integer lies in {} up to {}", low, high);
  const std::optional<Interval> range =
      tensor.type == DType::Float16 ? Interval{-65504, 65504} : integer_range(tensor.type);
  if (range && tensor.type != DType::Int64) {
    const Cond fits = low >= narrow(range->lo) && high - 1 <= narrow(range->hi);
    op.unsure_if(!fits && is_empty(tensor.dims), "it may check its bounds although there is nothing to draw");
    op.require(fits || is_empty(tensor.dims), Problem::InvalidArgument, "{} up to {} do not fit the type {}", low, high,
               std::string(name_of(tensor.type)));
  }
  if (is_integral(tensor.type)) tensor.contents.bounds = {low, high - 1};
}

void draw_integers(Op& op) {
  Tensor tensor = new_tensor(op);
  if (!op.has("self") && !op.dtype()) tensor.type = DType::Int64;
  if (op.kind("high") == Kind::Tensor) op.tensor("high", 0);
  spread_integers(op, tensor, op.has("low") ? op.integer("low") : 0, op.integer("high"));
  output_new(op, std::move(tensor), Elements::Drawn);
}

void redraw_integers(Op& op) {
  Tensor tensor{op.type(), op.self().dims};
  op.unsure_if(op.has("from") && !op.has("to"), "a draw with a lower bound alone is not modelled");
  if (op.has("to")) spread_integers(op, tensor, op.has("from") ? op.integer("from") : 0, op.integer("to"));
  output_drawn(op, std::move(tensor));
}

void permutation(Op& op) {
  const Expr count = op.integer("n");
  op.require(count >= 0, Problem::InvalidArgument, "cannot shuffle {} elements", count);
  Tensor order = chosen_positions({count}, count, true);
  order.type = op.dtype().value_or(DType::Int64);
  const std::optional<Interval> range = integer_range(order.type);
  if (order.type != DType::Int64) {
    const int64_t exact = kHalves.has(order.type) ? 256 : kExactInFloat;
    op.abandon_if(count - 1 > (range ? narrow(range->hi) : exact),
                  "this type may not hold every index of the permutation");
  }
  output_drawn(op, range ? std::move(order) : Tensor{order.type, {count}, {}, Source::Data});
}

void draw_uniform(Op& op) {
  for (const Name bound : {"from", "to"}) {
    require_fits(op, bound, op.type());
    if (std::isinf(op.number(bound).value_or(0)))
      op.fail(Problem::InvalidArgument, "a bound of the draw is not finite");
  }
  require_ordered(op, "from", "to");
  const double width = op.number("to").value_or(0) - op.number("from").value_or(0);
  if (as_real(op.type()) != DType::Float64 &&
      width > (op.type() == DType::Float16 ? 65504 : std::numeric_limits<float>::max()))
    op.fail(Problem::InvalidArgument, "the distance between the bounds does not fit the type {}",
            std::string(name_of(op.type())));
  draw_each(op);
  name_sole_draw(op, op.number("from"), op.number("to"));
}

void draw_normal(Op& op) {
  if (op.kind("std") == Kind::Tensor) {
    op.refuse(op.tensor("std").type, kComplex);
    require_weights(op, "std", HUGE_VAL, "a standard deviation");
  } else {
    require_within(op, "std", 0);
  }
  Shape dims = op.has("size") ? new_tensor(op).dims : op.broadcast_operands();
  // This overload alone broadcasts `out` with the mean, where the others resize it.
  if (op.is_given("out") && op.kind("mean") == Kind::Tensor && op.kind("std") != Kind::Tensor)
    dims = op.broadcast(dims, op.tensor("out").dims);
  output_drawn(op, {op.type(), std::move(dims), {}, Source::Data});
}

/// For a distribution whose scale or rate must be positive.
void draw_scaled(Op& op) {
  for (const Name scale : {"lambd", "sigma", "std"}) {
    if (op.has(scale)) require_above_zero(op, scale);
  }
  draw_each(op);
}

void draw_geometric(Op& op) {
  require_above_zero(op, "p");
  require_within(op, "p", 0, 1);
  if (op.number("p") == 1) op.fail(Problem::InvalidArgument, "the p is 1, and must be less");
  draw_each(op);
}

void draw_bernoulli(Op& op) {
  if (op.kind("p") == Kind::Float) {
    require_within(op, "p", 0, 1);
  } else {
    const Name chances = op.has("p") ? "p" : "self";
    op.refuse(op.tensor(chances).type, kNotFloats);
    if (!is_same(op.tensor(chances).dims, op.self().dims)) op.abandon_if_empty(op.self().dims);
    op.require_broadcasts_to(op.tensor(chances).dims, op.self().dims, "the probability");
    require_weights(op, chances, 1, "a probability");
  }
  draw_each(op);
  if (is_integral(op.type())) op.last_output().contents.bounds = Extremes{0, 1};
}

void draw_poisson(Op& op) {
  require_weights(op, "self", HUGE_VAL, "a rate");
  draw_each(op);
}

void draw_binomial(Op& op) { output_drawn(op, {op.type(), op.broadcast_operands(), {}, Source::Data}); }

void multinomial(Op& op) {
  constexpr int64_t kMaxCategories = int64_t{1} << 24;
  const Tensor& weights = op.self();
  if (weights.rank() != 1 && weights.rank() != 2)
    op.fail(Problem::RankMismatch, "the weights must have rank 1 or 2, but have shape {}", weights.dims);
  if (!is_floating(weights.type))
    op.fail(Problem::TypeMismatch, "the weights must be float, but are {}", std::string(name_of(weights.type)));
  op.abandon_if_empty(weights.dims);
  const Expr categories = weights.dim(-1);
  const Expr count = op.integer("num_samples");
  const bool replaces = op.flag("replacement");
  op.require(count > 0 && (replaces || count <= categories), Problem::InputTooSmall, "cannot draw {} of {}", count,
             categories);
  op.require(categories <= kMaxCategories, Problem::InvalidArgument, "there are {} categories, and at most {} can be",
             categories, kMaxCategories);
  require_weights(op, "self", HUGE_VAL, "a weight");
  if (float_range(op.builder(), op.self_id()).hi == 0) op.fail(Problem::InvalidArgument, "no weight is above 0");
  output_drawn(
      op, chosen_positions(with_dim(weights.dims, -1, count), categories, !replaces && op.holds(count == categories)));
  require_exact_outs(op);
}

constexpr auto kRandom = std::to_array<Operator>({
    {"_sample_dirichlet", draw_each, {First, kNotFloats, kHalves}},
    {"_standard_gamma", draw_each, {First, kNotFloats, kHalves}},
    {"bernoulli", draw_bernoulli, {First, kComplex}},
    {"binomial", draw_binomial, {Same, kNotFloats, kHalves}},
    {"cauchy_", draw_scaled, {First, kNotFloats}},
    {"exponential_", draw_scaled, {First, kNotFloats}},
    {"geometric_", draw_geometric, {First, kBool | kComplex}},
    {"log_normal_", draw_scaled, {First, kNotFloats}},
    {"multinomial", multinomial},
    {"normal", draw_normal, {First, kIntegral}},
    {"poisson", draw_poisson, {First, kNotFloats}},
    {"rand", draw_fractions, {First, kIntegral}},
    {"rand_like", draw_fractions, {First, kIntegral}},
    {"randint", draw_integers, {First, kComplex}},
    {"randint_like", draw_integers, {First, kComplex}},
    {"randn", draw_floats, {First, kIntegral}},
    {"randn_like", draw_floats, {First, kIntegral}},
    {"random_", redraw_integers, {First, kComplex}},
    {"randperm", permutation, {First, kBool | kComplex}},
    {"uniform_", draw_uniform, {First, kIntegral}},
});

}  // namespace

std::span<const Operator> random_operators() { return kRandom; }

}  // namespace shapeproof::ir::aten
