// Casts and arithmetic on whole tensors, whose values are followed.
#include <algorithm>

#include "tensors.h"

namespace shapeproof::ir {
namespace {

void require_nonzero_divisor(Op& op, const Tensor& divisor, const Shape& dims) {
  if (!integer_range(divisor.type) || divisor.source != Source::Sizes) return;
  const Cond is_unused = is_empty(dims);
  for (const Scalar& element : divisor.contents.elements) {
    const Expr value = std::get<Expr>(element);
    op.require(is_unused || value != 0, Problem::InvalidArgument, "integer division by {}", value);
  }
  if (!divisor.contents.elements.empty()) return;
  const std::optional<Extremes> bounds = extremes_of(op.workspace(), divisor);
  op.builder().require_if_provable(is_unused || (bounds ? bounds->lo > 0 || bounds->hi < 0 : false),
                                   {"an integer divisor is 0"});
}

/// Whether a huge factor can take a product past int64, as in a hash. A product of sizes alone is taken to fit, since
/// the tensors that have them would not fit in memory first.
bool may_wrap(Expr value) {
  if (value.bounds().within({INT64_MIN, INT64_MAX})) return false;
  constexpr Wide kHuge = Wide{1} << 32;
  if (largest_coefficient(value) > kHuge) return true;
  // Factors may also be huge only together.
  Point ones;
  for (const Symbol symbol : symbols_of(value)) ones[symbol] = std::clamp<int64_t>(1, symbol.lo(), symbol.hi());
  return !Interval{-kHuge, kHuge}.contains(evaluate(value, ones));
}

bool may_wrap(const Contents& contents) {
  const auto wraps = [](const Scalar& element) { return may_wrap(std::get<Expr>(element)); };
  return std::ranges::any_of(contents.elements, wraps) || (contents.formula && wraps(*contents.formula)) ||
         (contents.bounds && (may_wrap(contents.bounds->lo) || may_wrap(contents.bounds->hi)));
}

/// The outcome of a comparison of integers, if their bounds make it the same for all elements.
std::optional<Scalar> outcome_by_bounds(Op& op, Binary kind, const Tensor& a, const Tensor& b) {
  const std::optional<Extremes> x = extremes_of(op.workspace(), a);
  const std::optional<Extremes> y = x ? extremes_of(op.workspace(), b) : std::nullopt;
  if (!x || !y) return std::nullopt;
  const bool is_below = (x->hi < y->lo).is_true();
  if (is_below || (x->lo > y->hi).is_true())
    return compute(kind, Scalar(Expr(is_below ? 0 : 1)), Scalar(Expr(is_below ? 1 : 0)));
  const bool asks_less = kind == Binary::Less || kind == Binary::GreaterOrEqual;
  const bool is_settled = kind != Binary::Equal && (asks_less ? x->lo >= y->hi : x->hi <= y->lo).is_true();
  return is_settled ? compute(kind, Scalar(Expr(0)), Scalar(Expr(0))) : std::nullopt;
}

}  // namespace

Tensor mapped(Op& op, const Tensor& x, DType type, const ElementMap& function) {
  Tensor result{type, x.dims};
  if (!has_values(x)) return result;
  result.contents = tabulate(op.workspace(), x.dims, [&](const Coordinates& at) -> std::optional<Scalar> {
    const std::optional<Scalar> element = element_at(op.workspace(), x, at);
    return element ? function(*element) : std::nullopt;
  });
  return result;
}

Tensor cast_to(Op& op, const Tensor& x, DType type) {
  if (x.type == type) return x;
  // Position symbols range too far for a float to be exact, so a formula is first told its real bounds.
  const auto bounds = precision_of(type) && x.contents.formula ? extremes_of(op.workspace(), x) : std::nullopt;
  const Interval range = bounds ? hull(bounds->lo.bounds(), bounds->hi.bounds()) : Interval{};
  Tensor result = mapped(op, x, type, [&](const Scalar& element) {
    if (!range.within({-kExactInFloat, kExactInFloat})) return convert(element, type);
    return convert(clamp(std::get<Expr>(element), narrow(range.lo), narrow(range.hi)), type);
  });
  if (integer_range(type) && type != DType::Bool) {
    result.contents.bounds = x.type == DType::Bool ? Extremes{0, 1} : x.contents.bounds;
    // A narrowing cast may wrap, which only the elements can show.
    if (type != DType::Int64 && has_values(result)) result.contents.bounds.reset();
  }
  result.source = x.source;
  return result;
}

Source mixed_source(Op& op, const Tensor& data, const Tensor& other, bool picks) {
  if (data.source == Source::Sizes || other.source != Source::Sizes || !integer_range(other.type) ||
      other.type == DType::Bool)
    return data.source;
  const std::optional<Scalar> uniform = uniform_value(op.workspace(), other);
  if (uniform && std::get<Expr>(*uniform).is_constant()) return data.source;
  return std::max(data.source, picks && !uniform ? Source::Counts : Source::Offsets);
}

Tensor combined(Op& op, Binary kind, const Tensor& a, const Tensor& b) {
  const DType type = kind == Binary::Power ? a.type : op.common_type(a.type, b.type);
  Tensor result{kind >= Binary::Equal ? DType::Bool : type, op.broadcast(a.dims, b.dims)};
  if (kind == Binary::Divide || kind == Binary::Modulo || kind == Binary::Remainder)
    require_nonzero_divisor(op, b, result.dims);

  const bool picks = kind == Binary::Multiply;
  result.source = std::max(a.source, b.source);
  if (kind < Binary::Equal) result.source = std::max(mixed_source(op, a, b, picks), mixed_source(op, b, a, picks));

  Workspace& workspace = op.workspace();
  if (has_values(a) && has_values(b)) {
    result.contents = tabulate(workspace, result.dims, [&](const Coordinates& at) -> std::optional<Scalar> {
      const std::optional<Scalar> x = broadcast_element(workspace, a, result.dims, at);
      const std::optional<Scalar> y = broadcast_element(workspace, b, result.dims, at);
      if (!x || !y) return std::nullopt;
      // Earlier obligations often fix the sign, which intervals alone do not know.
      if (kind == Binary::Divide && integer_range(type) && result.rank() <= 1) {
        const Expr dividend = std::get<Expr>(*x);
        const Expr divisor = std::get<Expr>(*y);
        if (op.holds(dividend >= 0 && divisor > 0)) return floor_div(dividend, divisor);
      }
      return compute(kind, *x, *y);
    });
  }
  if (op.is_torch() && !has_values(result) && kind >= Binary::Equal && kind <= Binary::GreaterOrEqual)
    result.contents.formula = outcome_by_bounds(op, kind, a, b);
  // An operand's stored bounds may be exact where its formula is too tangled to give any.
  const bool needs_bounds =
      !has_values(result) || (result.contents.formula && (a.contents.bounds || b.contents.bounds));
  if (needs_bounds && integer_range(result.type) && kind < Binary::Equal) {
    try {
      result.contents.bounds = compute(kind, extremes_of(workspace, a), extremes_of(workspace, b));
    } catch (const Overflow&) {
      result.contents.bounds.reset();
    }
  }
  if (kind == Binary::Multiply && result.type == DType::Int64 && may_wrap(result.contents)) result.contents = {};
  return result;
}

}  // namespace shapeproof::ir
