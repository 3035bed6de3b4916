// Operators that combine the elements along some axes.
#include "reductions.h"

#include <algorithm>

#include "../history/positions.h"
#include "arithmetic.h"
#include "axes.h"

namespace shapeproof::ir::aten {
Shape reduced_shape(Op& op) {
  const Tensor& x = op.self();
  const std::vector<bool> is_reduced = op.axes("dim", x.rank());
  const bool keeps = op.flag("keepdim");
  Shape dims;
  for (int64_t axis = 0; axis < x.rank(); ++axis) {
    if (!is_reduced[axis] || keeps) dims.push_back(is_reduced[axis] ? 1 : x.dim(axis));
  }
  return dims;
}

Shape shape_of_picks(Op& op) {
  const Tensor& x = op.self();
  const std::vector<bool> is_reduced = op.axes("dim", x.rank());
  const Problem problem =
      op.is_given("dim") || op.is("argmax") || op.is("argmin") ? Problem::IndexOutOfRange : Problem::InputTooSmall;
  for (int64_t axis = 0; axis < x.rank(); ++axis) {
    if (is_reduced[axis]) op.require(x.dim(axis) > 0, problem, "axis {} of {} has no element to choose", axis, x.dims);
  }
  return reduced_shape(op);
}

Expr lane_length(Op& op) {
  const Tensor& x = op.self();
  if (!op.has("dim")) return x.size();
  const int64_t axis = op.axis("dim", x.rank());
  return x.rank() > 0 ? x.dim(axis) : 1;
}

void output_within(Op& op, Shape dims, Elements elements) {
  Tensor result{op.type(), std::move(dims)};
  if (result.type == op.self().type) result.contents.bounds = extremes_of(op.workspace(), op.self());
  if (result.contents.bounds) result.contents.bounds->attained = false;
  op.output(std::move(result), {op.self_id(), elements, Strides::Contiguous});
}

void output_origins(Op& op) {
  op.output_as_is(chosen_positions(op.last_output().dims, lane_length(op)), {.strides = Strides::Contiguous});
}

std::optional<Expr> uniform_integer(Op& op, const Tensor& x) {
  const std::optional<Scalar> value = is_integral(x.type) ? uniform_value(op.workspace(), x) : std::nullopt;
  return value ? std::optional(std::get<Expr>(*value)) : std::nullopt;
}

std::optional<Extremes> extremes_of_terms(Op& op, const Tensor& x) {
  return x.type == DType::Bool ? Extremes{0, 1} : extremes_of(op.workspace(), x);
}

Tensor terms_of(Op& op) {
  const Tensor& x = op.self();
  const bool is_followed = is_integral(x.type) && (op.type() == DType::Int64 || op.type() == DType::Int32);
  return is_followed ? cast_to(op, x, op.operand_type()) : Tensor{DType::Float32, x.dims};
}

namespace {

/// The sums along one short axis, as in the coordinates of a grid.
Contents short_sums(Op& op, const Tensor& x, const Shape& dims, const std::vector<bool>& is_reduced) {
  constexpr int64_t kMaxTerms = 4;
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

void output_sums(Op& op, const Tensor& x, DType type) {
  if (!is_integral(x.type)) return op.output(Tensor{type, reduced_shape(op)}, Strides::Contiguous);
  Tensor result{DType::Int64, reduced_shape(op)};
  const std::vector<bool> is_reduced = op.axes("dim", x.rank());
  Expr count = 1;
  for (int64_t axis = 0; axis < x.rank(); ++axis) count = is_reduced[axis] ? count * x.dim(axis) : count;
  if (const std::optional<Expr> each = uniform_integer(op, x)) {
    result.contents.formula = *each * count;
  } else if (result.size().is(1) && !x.contents.elements.empty()) {
    Expr total = 0;
    for (const Scalar& element : x.contents.elements) total = total + std::get<Expr>(element);
    result.contents.elements = {total};
  } else if (const std::optional<Extremes> bounds = extremes_of_terms(op, x)) {
    result.contents = short_sums(op, x, result.dims, is_reduced);
    result.contents.bounds = {bounds->lo * count, bounds->hi * count};
  }
  op.output(cast_to(op, result, type), Strides::Contiguous);
}

void sum(Op& op) { output_sums(op, terms_of(op), op.type()); }

void sum_without_nans(Op& op) {
  if (!is_integral(op.self().type)) op.doubt(op.type(), kNotFloats);
  sum(op);
}

void count_nonzero(Op& op) {
  const Tensor& x = op.self();
  const Tensor is_counted = x.type == DType::Int64 ? differing(op, x, integer_scalar(0)) : Tensor{DType::Bool, x.dims};
  output_sums(op, x.type == DType::Bool ? x : is_counted, DType::Int64);
  // A count is no longer the user's data, which is trusted as an index.
  if (x.source != Source::Sizes) op.last_output().source = Source::Counts;
}

void sum_to_size(Op& op) {
  const Tensor& x = op.self();
  const Shape dims = op.integers("size");
  op.require_broadcasts_to(dims, x.dims, "the size");
  if (!dims.empty() && op.builder().branch(are_same_shapes(dims, x.dims))) return op.output_unchanged(op.self_id());
  op.output(op.type(), dims, Strides::Contiguous);
}

void reduce_without_values(Op& op) { op.output(Tensor{op.type(), reduced_shape(op)}, Strides::Contiguous); }

void mean(Op& op) {
  if (op.is("nanmean")) op.refuse(op.self().type, kIntegral);
  output_within(op, reduced_shape(op), Elements::Within);
}

void log_sum_exp(Op& op) {
  op.abandon_if(op.integers("dim").empty() && op.self().rank() > 0, "an empty list of axes is not modelled here");
  reduce_without_values(op);
}

/// Whether all, or else any, of some booleans are true.
Contents quantified(Op& op, const Tensor& x, bool needs_all) {
  const std::optional<Extremes> bounds = x.type == DType::Bool ? extremes_of(op.workspace(), x) : std::nullopt;
  if (!bounds || (!bounds->attained && !bounds->lo.is(bounds->hi))) return {};
  return {.elements = {op.choose(is_empty(x.dims), needs_all ? 1 : 0, needs_all ? bounds->lo : bounds->hi)}};
}

void all_or_any(Op& op) {
  const Tensor& x = op.self();
  const DType type = x.type == DType::UInt8 ? DType::UInt8 : DType::Bool;
  if (op.is_given("dim") && op.integers("dim").empty()) return op.output(type, x.dims, Strides::Plain);
  Tensor result{type, reduced_shape(op)};
  if (result.size().is(1)) result.contents = quantified(op, x, op.is("all"));
  op.output(std::move(result), Strides::Contiguous);
}

void are_equal_tensors(Op& op) {
  const Tensor& a = op.self();
  const Tensor& b = op.tensor("other");
  if (!op.builder().branch(are_same_shapes(a.dims, b.dims)))
    return op.output_as_is(integer_scalar(0, DType::Bool), {.strides = Strides::Contiguous});
  Tensor result{DType::Bool};
  if (a.type == b.type && is_integral(a.type))
    result.contents = quantified(op, combined(op, Binary::Equal, a, b), true);
  op.output(std::move(result), Strides::Contiguous);
}

constexpr auto kReductions = std::to_array<Operator>({
    {"all", all_or_any},
    {"any", all_or_any},
    {"count_nonzero", count_nonzero},
    {"equal", are_equal_tensors},
    {"logsumexp special_logsumexp", log_sum_exp, {ToFloat}},
    {"mean", mean, {First, kIntegral}},
    {"nanmean", mean, {First, kIntegral, kComplex}},
    {"nansum", sum_without_nans, {ToInt64, kNone, kComplex}},
    {"prod", reduce_without_values, {ToInt64}},
    {"sum", sum, {ToInt64}},
    {"sum_to_size", sum_to_size, {ToInt64}},
});

}  // namespace

std::span<const Operator> reductions_operators() { return kReductions; }

}  // namespace shapeproof::ir::aten
