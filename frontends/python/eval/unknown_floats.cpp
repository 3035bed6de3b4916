#include "unknown_floats.h"

#include <numbers>

#include "../context/exceptions.h"
#include "../context/gaps.h"
#include "../flow/likeness.h"
#include "operators.h"

namespace shapeproof::python {
namespace {

bool is_constant(const FloatBounds& bounds) { return bounds.lo == bounds.hi && std::isfinite(bounds.lo); }
bool is_finite(const FloatBounds& bounds) { return std::isfinite(bounds.lo) && std::isfinite(bounds.hi); }
bool may_be_zero(const FloatBounds& bounds) { return bounds.lo <= 0 && bounds.hi >= 0; }
std::optional<Expr> draw_of(Value number) { return number.as<Unknown>() ? number.as<Unknown>()->draw : std::nullopt; }

/// For an operation that is monotonic in each operand.
template <class Operation>
FloatBounds over_corners(const FloatBounds& a, const FloatBounds& b, const Operation& operation) {
  FloatBounds all{HUGE_VAL, -HUGE_VAL, a.may_be_nan || b.may_be_nan};
  for (const double corner :
       {operation(a.lo, b.lo), operation(a.lo, b.hi), operation(a.hi, b.lo), operation(a.hi, b.hi)}) {
    // An infinite bound is never reached, so the other corners cover this one.
    all = {std::fmin(all.lo, corner), std::fmax(all.hi, corner), all.may_be_nan};
  }
  return all.lo <= all.hi ? all : FloatBounds{};
}

FloatBounds bounds_after(Operator op, const FloatBounds& a, const FloatBounds& b) {
  const auto times = [](double x, double y) { return x == 0 || y == 0 ? 0 : x * y; };
  const bool may_be_nan = a.may_be_nan || b.may_be_nan;
  switch (op) {
    case Operator::Add: return over_corners(a, b, std::plus{});
    case Operator::Subtract: return over_corners(a, b, std::minus{});
    case Operator::Multiply: return over_corners(a, b, times);
    case Operator::Divide:
      if (!may_be_zero(b)) return over_corners(a, b, std::divides{});
      return {a.lo >= 0 && b.lo >= 0 ? 0 : -HUGE_VAL, HUGE_VAL, may_be_nan};
    case Operator::Modulo: return b.lo > 0 ? FloatBounds{0, b.hi, may_be_nan} : FloatBounds{};
    case Operator::Power:
      return a.lo >= 0 ? over_corners(a, b, [](double x, double y) { return std::pow(x, y); }) : FloatBounds{};
    default: return {};
  }
}

/// A draw stays uniform when a constant shifts or scales it.
std::optional<Expr> draw_after(Operator op, Value a, Value b) {
  const std::optional<Expr> draw = draw_of(a) ? draw_of(a) : draw_of(b);
  const FloatBounds other = bounds_of(draw_of(a) ? b : a);
  if (!draw || !is_constant(other)) return std::nullopt;
  const bool scales = op == Operator::Multiply || (op == Operator::Divide && draw_of(a));
  if (scales ? other.lo == 0 : op != Operator::Add && op != Operator::Subtract) return std::nullopt;
  const bool is_reversed = scales ? other.lo < 0 : op == Operator::Subtract && !draw_of(a);
  return is_reversed ? ir::UniformDraw::kParts - 1 - *draw : *draw;
}

Cond any_truth(Context& in, bool is_data) {
  mark(in, "comparison");
  return in.builder.opaque(0, 1, is_data ? ir::Source::Data : ir::Source::Sizes) == 1;
}

Cond is_drawn_below(const Unknown& real, double limit) {
  return ir::UniformDraw{real.draw.value_or(0), real.bounds.lo, real.bounds.hi}.is_below(limit);
}

}  // namespace

Value drawn_float(Context& in, const ir::UniformDraw& draw) {
  const Unknown* real = in.heap.make_unknown_float({draw.lo, draw.hi, false});
  in.heap.set(*real, &Unknown::draw, draw.part);
  return real;
}

Value draw_float(Context& in) {
  mark(in, "random");
  return drawn_float(in, ir::draw_uniformly(in.builder, 0, 1));
}

Value float_arithmetic(Context& in, Operator op, Value a, Value b) {
  const FloatBounds x = bounds_of(a);
  const FloatBounds y = bounds_of(b);
  const bool is_numpy = is_numpys(a) || is_numpys(b);
  const bool divides = op >= Operator::Divide && op != Operator::Power && !is_numpy;
  if (divides && b.is_number() && !is_true(in, b)) in.exceptions.fail("ZeroDivisionError", "division by zero");
  if (divides && !b.is_number() && (!y.is_data || y.lo == y.hi) && may_be_zero(y))
    in.gaps.use(in.heap.make_unknown("the divisor is a float that is not followed exactly, and may be 0"));
  FloatBounds bounds = bounds_after(op, x, y);
  bounds.is_data = x.is_data || y.is_data;
  const Unknown* result = in.heap.make_unknown_float(bounds, is_numpy);
  if (is_finite(bounds)) in.heap.set(*result, &Unknown::draw, draw_after(op, a, b));
  return result;
}

Cond compare_floats(Context& in, Operator op, Value a, Value b) {
  if (op == Operator::NotEqual) return !compare_floats(in, Operator::Equal, a, b);
  if (op == Operator::Greater) return compare_floats(in, Operator::Less, b, a);
  if (op == Operator::GreaterOrEqual) return compare_floats(in, Operator::LessOrEqual, b, a);
  const FloatBounds x = bounds_of(a);
  const FloatBounds y = bounds_of(b);
  if (draw_of(a) && y.lo == y.hi) return op == Operator::Equal ? Cond(false) : is_drawn_below(*a.unknown(), y.lo);
  if (draw_of(b) && x.lo == x.hi) return op == Operator::Equal ? Cond(false) : !is_drawn_below(*b.unknown(), x.lo);
  if (x.lo > y.hi || (op == Operator::Less && x.lo == y.hi) || (op == Operator::Equal && x.hi < y.lo)) return false;
  const bool is_less = x.hi < y.lo || (op == Operator::LessOrEqual && x.hi == y.lo);
  return is_less && !x.may_be_nan && !y.may_be_nan ? Cond(true) : any_truth(in, x.is_data || y.is_data);
}

Expr round_float(Context& in, const Unknown& real, double (*rounding)(double)) {
  const FloatBounds& bounds = real.bounds;
  if (!bounds.is_data && (bounds.may_be_nan || !is_finite(bounds)))
    in.gaps.give_up("a float that may be infinite or huge becomes an int");
  const auto end = [&](double value) {
    constexpr auto kLargest = static_cast<double>(int64_t{1} << 61);
    return static_cast<int64_t>(rounding(std::clamp(value, -kLargest, kLargest)));
  };
  mark(in, "rounding");
  const double hi = real.draw ? std::nextafter(bounds.hi, bounds.lo) : bounds.hi;
  return in.builder.opaque(end(bounds.lo), end(hi), bounds.is_data ? ir::Source::Data : ir::Source::Sizes);
}

Value float_function(Context& in, std::string_view name, double (*function)(double), Value argument) {
  FloatBounds bounds = bounds_of(argument);
  if (const double farthest = std::max(-bounds.lo, bounds.hi); name == "cos" && farthest < std::numbers::pi) {
    bounds.lo = std::cos(farthest);
    bounds.hi = 1;
  } else if (name == "cos" || name == "sin" || name == "tan") {
    bounds.hi = name == "tan" ? HUGE_VAL : 1;
    bounds.lo = -bounds.hi;
  } else {
    // The rest only ever rise.
    const double least = name == "sqrt" || name.starts_with("log") ? 0 : -HUGE_VAL;
    bounds.lo = function(std::max(bounds.lo, least));
    bounds.hi = function(std::max(bounds.hi, least));
  }
  return in.heap.make_unknown_float(bounds);
}

}  // namespace shapeproof::python
