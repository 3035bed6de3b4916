#include "arithmetic.h"

namespace shapeproof::ir {
namespace {

using RealOp = Real::Op;

Scalar truth(Cond condition) { return select(condition, 1, 0); }

std::optional<Scalar> on_integer(Unary op, Expr a) {
  switch (op) {
    case Unary::Negate: return -a;
    case Unary::Abs: return abs(a);
    case Unary::Sign: return clamp(a, -1, 1);
    case Unary::Relu: return max(a, 0);
    case Unary::Not: return truth(a == 0);
    default: return std::nullopt;
  }
}

std::optional<Scalar> on_real(Unary op, const Real& a) {
  switch (op) {
    case Unary::Negate: return a.apply(RealOp::Negate);
    case Unary::Abs: return a.apply(RealOp::Max, a.apply(RealOp::Negate));
    case Unary::Relu: return a.apply(RealOp::Max, {0, a.precision()});
    case Unary::Floor: return a.apply(RealOp::Floor);
    case Unary::Ceil: return a.apply(RealOp::Ceil);
    case Unary::Round: return a.apply(RealOp::Round);
    case Unary::Sqrt: return a.apply(RealOp::Sqrt);
    case Unary::Log: return a.apply(RealOp::Log);
    case Unary::Reciprocal: return Real(1, a.precision()).apply(RealOp::Divide, a);
    default: return std::nullopt;
  }
}

std::optional<Scalar> integer_power(Expr base, std::optional<int64_t> exponent) {
  // The runtime computes most powers in floating point, which is exact only for small results.
  if (!exponent || *exponent < 0 || *exponent > 52) return std::nullopt;
  const Expr result = product(Shape(static_cast<size_t>(*exponent), base));
  return result.bounds().within({-(Wide{1} << 53), Wide{1} << 53}) ? std::optional<Scalar>(result) : std::nullopt;
}

std::optional<Scalar> on_integers(Binary op, Expr a, Expr b) {
  switch (op) {
    case Binary::Add: return a + b;
    case Binary::Subtract: return a - b;
    case Binary::Multiply: return a * b;
    case Binary::Divide: return trunc_div(a, b);
    case Binary::Modulo: return floor_mod(a, b);
    case Binary::Remainder: return (a >= 0 && b > 0).is_true() ? floor_mod(a, b) : a - b * trunc_div(a, b);
    case Binary::Power: return integer_power(a, b.known());
    case Binary::Min: return min(a, b);
    case Binary::Max: return max(a, b);
    case Binary::Equal: return truth(a == b);
    case Binary::Less: return truth(a < b);
    case Binary::LessOrEqual: return truth(a <= b);
    case Binary::Greater: return truth(a > b);
    case Binary::GreaterOrEqual: return truth(a >= b);
    case Binary::And: return truth(a != 0 && b != 0);
    case Binary::Or: return truth(a != 0 || b != 0);
    case Binary::Xor: return truth((a != 0 && b == 0) || (a == 0 && b != 0));
  }
  return std::nullopt;
}

std::optional<Scalar> on_reals(Binary op, const Real& a, const Real& b) {
  switch (op) {
    case Binary::Add: return a.apply(RealOp::Add, b);
    case Binary::Subtract: return a.apply(RealOp::Subtract, b);
    case Binary::Multiply: return a.apply(RealOp::Multiply, b);
    case Binary::Divide: return a.apply(RealOp::Divide, b);
    case Binary::Min: return a.apply(RealOp::Min, b);
    case Binary::Max: return a.apply(RealOp::Max, b);
    case Binary::Less: return truth(less(a, b));
    case Binary::Greater: return truth(less(b, a));
    case Binary::Power:
      if (b.known() == 2.0) return a.apply(RealOp::Multiply, a);
      return b.known() == 0.5 ? std::optional<Scalar>(a.apply(RealOp::Sqrt)) : std::nullopt;
    default: break;
  }
  if (a.may_be_nan() || b.may_be_nan()) return std::nullopt;
  if (op == Binary::Equal) return truth(!less(a, b) && !less(b, a));
  if (op == Binary::LessOrEqual) return truth(!less(b, a));
  if (op == Binary::GreaterOrEqual) return truth(!less(a, b));
  return std::nullopt;
}

}  // namespace

std::optional<Scalar> compute(Unary op, const Scalar& a) {
  if (const auto* real = std::get_if<Real>(&a)) return on_real(op, *real);
  return on_integer(op, std::get<Expr>(a));
}

std::optional<Scalar> compute(Binary op, const Scalar& a, const Scalar& b) {
  if (a.index() != b.index()) return std::nullopt;
  if (const auto* real = std::get_if<Real>(&a)) return on_reals(op, *real, std::get<Real>(b));
  return on_integers(op, std::get<Expr>(a), std::get<Expr>(b));
}

std::optional<Extremes> compute(Binary op, const std::optional<Extremes>& a, const std::optional<Extremes>& b) {
  const bool has_positive_divisor = b && b->lo.bounds().lo > 0;
  if (op == Binary::Modulo && has_positive_divisor) return Extremes{0, b->hi - 1};
  // Clamping from both sides bounds anything.
  if ((op == Binary::Min || op == Binary::Max) && a.has_value() != b.has_value()) {
    return compute(op, a ? a : b, Extremes{INT64_MIN, INT64_MAX});
  }
  if (!a || !b) return std::nullopt;
  const bool attained = a->attained && b->attained && (a->lo.is(a->hi) || b->lo.is(b->hi));
  switch (op) {
    case Binary::Add: return sum_extremes(*a, *b);
    case Binary::Subtract: return sum_extremes(*a, {-b->hi, -b->lo, b->attained});
    case Binary::Multiply: return product_extremes(*a, *b);
    case Binary::Min: return Extremes{min(a->lo, b->lo), min(a->hi, b->hi), attained};
    case Binary::Max: return Extremes{max(a->lo, b->lo), max(a->hi, b->hi), attained};
    case Binary::Divide:
      if (!has_positive_divisor || !b->lo.is(b->hi)) return std::nullopt;
      return Extremes{trunc_div(a->lo, b->lo), trunc_div(a->hi, b->lo), attained};
    default: return std::nullopt;
  }
}

}  // namespace shapeproof::ir
