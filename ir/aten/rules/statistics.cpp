// Spreads, averages and histograms.
#include <algorithm>

#include "../history/ranges.h"
#include "numbers.h"
#include "reductions.h"
#include "shapeproof/ir/aten/history.h"

namespace shapeproof::ir::aten {
namespace {

void spread(Op& op) { op.output(Tensor{op.type(), reduced_shape(op)}, Strides::Contiguous); }

void spread_and_mean(Op& op) {
  spread(op);
  op.output(Tensor{op.operand_type(), op.last_output().dims}, {op.self_id(), Elements::Within, Strides::Contiguous});
}

void most_common(Op& op) {
  output_within(op, shape_of_picks(op), Elements::Picked);
  output_origins(op);
}

void median(Op& op) {
  const Tensor& x = op.self();
  output_within(op, op.has("dim") ? shape_of_picks(op) : Shape{}, Elements::Picked);
  Tensor& result = op.last_output();
  if (!op.holds(!is_empty(x.dims))) result.contents = {};
  auto values = is_integral(x.type) && result.size().is(1) ? known_floats(op.builder(), op.self_id()) : std::nullopt;
  if (values && !values->empty() && std::ranges::all_of(*values, &KnownFloat::is_exact)) {
    std::ranges::sort(*values, {}, &KnownFloat::value);
    result.contents = {.elements = {Expr(static_cast<int64_t>(values->at((values->size() - 1) / 2).value))}};
  }
  if (op.has("dim")) output_origins(op);
}

void quantile(Op& op) {
  const Tensor& x = op.self();
  const Tensor& levels = op.tensor("q");
  require_word(op, "interpolation", {"linear", "lower", "higher", "midpoint", "nearest"});
  op.require(!is_empty(x.dims), Problem::InputTooSmall, "the input {} is empty", x.dims);
  if (levels.rank() > 1) op.fail(Problem::RankMismatch, "q must have rank 0 or 1, but has shape {}", levels.dims);
  op.kind("q") == Kind::Tensor ? require_weights(op, "q", 1, "a quantile") : require_within(op, "q", 0, 1);
  op.require(lane_length(op) <= kExactInFloat + 1, Problem::InvalidArgument, "it gets {} values, and at most {} can be",
             lane_length(op), kExactInFloat + 1);
  const Shape rest = reduced_shape(op);
  const Strides strides = levels.rank() == 0 || rest.empty() ? Strides::Contiguous : Strides::Unknown;
  op.output(Tensor{op.type(), joined(levels.dims, rest)}, {op.self_id(), Elements::Within, strides});
  require_exact_outs(op);
}

void check_observation_weights(Op& op, Name name, TypeSet types, Expr observations) {
  if (!op.has(name)) return;
  const Tensor& weights = op.tensor(name);
  if (weights.rank() > 1)
    op.fail(Problem::RankMismatch, "{} must have rank 0 or 1, but have shape {}", role_of(name), weights.dims);
  if (!types.has(weights.type))
    op.fail(Problem::TypeMismatch, "{} cannot be of type {}", role_of(name), std::string(name_of(weights.type)));
  op.require(weights.size() == observations, Problem::SizeMismatch, "it gets {} weights for {} observations",
             weights.size(), observations);
  require_weights(op, name, HUGE_VAL, "a weight");
  op.require(observations > 0 && Cond(float_range(op.builder(), op.id(name)).hi != 0), Problem::InvalidArgument,
             "the weights add up to 0");
}

void covariance(Op& op) {
  const Tensor& x = op.self();
  if (x.rank() > 2) op.fail(Problem::RankMismatch, "the input must have rank 2 or less, but has shape {}", x.dims);
  if (x.type == DType::Bool) op.fail(Problem::TypeMismatch, "it does not take the type bool");
  const Expr observations = x.rank() == 2 ? x.dim(1) : x.size();
  check_observation_weights(op, "fweights", kIntegers, observations);
  check_observation_weights(op, "aweights", kFloats, observations);
  const bool is_matrix = x.rank() == 2 && op.builder().branch(x.dim(0) != 1);
  op.output(op.type(), is_matrix ? Shape{x.dim(0), x.dim(0)} : Shape{}, Strides::Contiguous);
}

Expr checked_bins(Op& op, Expr bins) {
  op.require(bins > 0, Problem::InvalidArgument, "the number of bins is {}", bins);
  return bins;
}

void histogram_counts(Op& op) {
  require_ordered(op, "min", "max");
  if (!std::isfinite(op.number("min").value_or(0) + op.number("max").value_or(0)))
    op.fail(Problem::InvalidArgument, "the range of the bins is not finite");
  op.output(op.type(), {checked_bins(op, op.integer("bins"))}, Strides::Contiguous);
}

void check_bin_ranges(Op& op, int64_t axes) {
  if (!op.has("range")) return;
  const Expr count = op.tensor("range").size();
  op.require(count == 2 * axes, Problem::InvalidArgument, "the range has {} numbers, and must have {}", count,
             2 * axes);
  const std::vector<Real> ends = op.reals("range").value_or(std::vector<Real>{});
  for (size_t low = 0; low + 1 < ends.size(); low += 2) {
    const double width = ends[low + 1].known().value_or(NAN) - ends[low].known().value_or(NAN);
    op.unsure_if(!ends[low].known() || !ends[low + 1].known(),
                 "a range of bins that depends on the sizes is not modelled");
    if (width < 0 || std::isinf(width))
      op.fail(Problem::InvalidArgument, "the range of the bins is reversed or not finite");
  }
}

/// The counts, then the edges of the bins along each axis.
void output_histogram(Op& op, int64_t axes) {
  Shape bins;
  if (op.kind("bins") == Kind::Tensor || op.kind("bins") == Kind::Tensors) {
    for (const Tensor* edges : op.tensors("bins")) {
      if (edges->rank() != 1)
        op.fail(Problem::RankMismatch, "the bins must have rank 1, but have shape {}", edges->dims);
      bins.push_back(edges->dim(0) - 1);
    }
  } else {
    bins = op.kind("bins") == Kind::Integers ? op.integers("bins") : Shape(axes, op.integer("bins"));
    check_bin_ranges(op, axes);
  }
  if (std::ssize(bins) != axes)
    op.fail(Problem::SizeMismatch, "it gets bins for {} coordinates, and points with {}", std::ssize(bins), axes);
  op.output(op.type(), bins, Strides::Contiguous);
  for (int64_t axis = 0; axis < axes; ++axis) {
    const Expr edges = checked_bins(op, bins[axis]) + 1;
    op.kind("bins") == Kind::Tensors ? op.output_unchanged(op.ids("bins")[axis])
                                     : op.output(op.type(), {edges}, Strides::Contiguous);
  }
}

void histogram_of_values(Op& op) {
  if (op.has("weight")) op.equal(op.tensor("weight").size(), op.self().size(), "it gets {} weights for {} values");
  output_histogram(op, 1);
}

void histogram_of_points(Op& op) {
  const Tensor& points = op.tensor_of_least_rank("self", 2);
  op.expect_shape("weight", part_of(points.dims, 0, -1));
  output_histogram(op, op.builder().fix(points.dim(-1)));
}

void count_each_value(Op& op) {
  const Tensor& x = op.tensor("self", 1);
  const Expr least = op.integer("minlength");
  op.require(least >= 0, Problem::InvalidArgument, "minlength is {}", least);
  const Cond is_unused = x.dim(0) == 0;
  const bool is_weighted = op.has("weights") && !op.builder().branch(is_unused);
  if (is_weighted) op.expect_shape("weights", x.dims);
  require_weights(op, "self", HUGE_VAL, "a value");

  const std::optional<Extremes> values = extremes_of(op.workspace(), x);
  const Expr most = values ? op.greatest(values->hi + 1, least) : kLargestSize;
  const bool is_exact = values && (values->attained || op.holds(most == least));
  const Expr count = op.choose(is_unused, least, is_exact ? most : op.data_dependent_size(op.greatest(least, 1), most));
  if (!is_weighted)
    return op.output(Tensor{DType::Int64, {count}, {.bounds = Extremes{0, x.dim(0)}}, Source::Counts},
                     Strides::Contiguous);
  op.output(op.tensor("weights").type == DType::Float32 ? DType::Float32 : DType::Float64, {count},
            Strides::Contiguous);
}

constexpr auto kStatistics = std::to_array<Operator>({
    {"bincount", count_each_value, {First, kBool | kFloats | kComplex}},
    {"corrcoef", covariance, {ToFloat}},
    {"cov", covariance, {ToFloat}},
    {"histc", histogram_counts, {First, kBool | kComplex, kIntegers | kHalves}},
    {"histogram", histogram_of_values, {Same, kNotFloats, kHalves}},
    {"histogramdd", histogram_of_points, {Same, kNotFloats, kHalves}},
    {"median", median, {First, kBool | kComplex}},
    {"mode", most_common, {First, kNone, kComplex}},
    {"nanmedian", median, {First, kBool | kComplex}},
    {"nanquantile", quantile, {Same, kNotFloats | kHalves}},
    {"quantile", quantile, {Same, kNotFloats | kHalves}},
    {"std", spread, {ToReal, kIntegral}},
    {"std_mean", spread_and_mean, {ToReal, kIntegral}},
    {"var", spread, {ToReal, kIntegral}},
    {"var_mean", spread_and_mean, {ToReal, kIntegral}},
});

}  // namespace

std::span<const Operator> statistics_operators() { return kStatistics; }

}  // namespace shapeproof::ir::aten
