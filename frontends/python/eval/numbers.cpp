#include "numbers.h"

#include <cmath>

#include "../context/decisions.h"
#include "../context/exceptions.h"
#include "../context/gaps.h"
#include "big_integers.h"
#include "calls.h"
#include "operators.h"
#include "unknown_floats.h"

namespace shapeproof::python {
namespace {

Expr power(Expr base, int64_t exponent) {
  Expr result = Expr(1).with_tags(base.tags());
  for (; exponent > 0; exponent /= 2) {
    if (exponent % 2 == 1) result = result * base;
    if (exponent > 1) base = base * base;
  }
  return result;
}

double remainder_of(double a, double b) {
  const double rest = std::fmod(a, b);
  if (rest == 0) return std::copysign(0.0, b);
  return (rest < 0) != (b < 0) ? rest + b : rest;
}

double on_constants(Operator op, double a, double b) {
  if (op == Operator::Power) return std::pow(a, b);
  return op == Operator::Modulo ? remainder_of(a, b) : std::nearbyint((a - remainder_of(a, b)) / b);
}

template <class Number>
auto ordered(Operator op, Number a, Number b) {
  switch (op) {
    case Operator::Less: return a < b;
    case Operator::LessOrEqual: return a <= b;
    case Operator::Greater: return a > b;
    case Operator::GreaterOrEqual: return a >= b;
    case Operator::Equal: return a == b;
    default: return a != b;
  }
}

std::optional<Value> on_words(Context& in, Operator op, Expr a, Expr b) {
  const Tags tags = a.tags() | b.tags();
  // Simplifying a formula takes as long as many ordinary steps.
  constexpr int64_t kStepsPerFormula = 20;
  if (op > Operator::Subtract && !(a.is_constant() && b.is_constant())) in.budget.spend(kStepsPerFormula);
  switch (op) {
    case Operator::Add: return a + b;
    case Operator::Subtract: return a - b;
    case Operator::Multiply: return a * b;
    case Operator::FloorDivide: return floor_div(a, b);
    case Operator::Modulo: return floor_mod(a, b);
    case Operator::Power:
      return decide(in, b >= 0) ? std::optional<Value>(power(a, fix(in, b)).with_tags(tags)) : std::nullopt;
    case Operator::ShiftLeft:
    case Operator::ShiftRight: {
      const Expr scale = power(2, fix(in, b)).with_tags(tags);
      return op == Operator::ShiftLeft ? a * scale : floor_div(a, scale);
    }
    case Operator::BitAnd: return b.is(1) ? floor_mod(a, 2) : Expr(fix(in, a) & fix(in, b)).with_tags(tags);
    case Operator::BitOr: return Expr(fix(in, a) | fix(in, b)).with_tags(tags);
    case Operator::BitXor: return Expr(fix(in, a) ^ fix(in, b)).with_tags(tags);
    default: return std::nullopt;
  }
}

constexpr Interval kWord{INT64_MIN, INT64_MAX};
/// Beyond this, Python divides and compares ints more exactly than their floats.
constexpr Interval kExactInFloat{-(Wide{1} << 53), Wide{1} << 53};

bool is_int(Value value) { return value.whole() || value.as<BigInt>(); }

bool outgrows_float(Value value) {
  return value.as<BigInt>() ||
         (value.integer() && value.integer()->is_constant() && !kExactInFloat.contains(value.integer()->offset()));
}

/// A size and an int beyond 64 bits.
[[noreturn]] void give_up_on_big_int(Context& in) {
  in.gaps.give_up(in.heap.make_unknown("an integer outgrew 64 bits", ir::Problem::AnalysisLimit));
}

/// Nothing if the result is a float.
std::optional<Value> on_integers(Context& in, Operator op, Value a, Value b) {
  const auto is_negative = [&](Value value) { return decide(in, compare_numbers(in, Operator::Less, value, Expr(0))); };
  if ((op == Operator::ShiftLeft || op == Operator::ShiftRight) && is_negative(b))
    in.exceptions.fail("ValueError", "negative shift count");
  if (op == Operator::MatMul || (op == Operator::Divide && !outgrows_float(a) && !outgrows_float(b)))
    return std::nullopt;
  const std::optional<Expr> left = a.whole();
  const std::optional<Expr> right = b.whole();
  try {
    if (left && right && op != Operator::Divide) return on_words(in, op, *left, *right);
  } catch (const Overflow&) {
    if (!is_constant_int(a) || !is_constant_int(b)) throw;
  }
  if (op == Operator::Power && is_negative(b)) return std::nullopt;
  if (is_constant_int(a) && is_constant_int(b)) return exact_arithmetic(in, op, a, b);
  // As in `(seed + rank) % 2**64`.
  if (op != Operator::Modulo || !left || !left->bounds().within({0, INT64_MAX}) || is_negative(b))
    give_up_on_big_int(in);
  return left->also_from(b.tags());
}

/// Where an int is too large for a float. Nothing if they are to be compared as floats after all.
std::optional<int> exact_order(Context& in, Value a, Value b) {
  const auto is_plain = [](Value value) {
    return is_constant_int(value) || (value.real() && !value.real()->formula && !value.is_nan());
  };
  if (!outgrows_float(a)) {
    const std::optional<int> mirrored = exact_order(in, b, a);
    return mirrored ? std::optional(-*mirrored) : std::nullopt;
  }
  if (is_plain(b)) return compare_exactly(a, b);
  const std::optional<Expr> size = b.whole();
  if (size && !size->bounds().within(kWord)) give_up_on_big_int(in);
  return size ? std::optional(compare_exactly(a, Expr(0))) : std::nullopt;
}

}  // namespace

Real real_of(Context& in, Value number) {
  number = unboxed(in.gaps.known(number));
  if (outgrows_float(number)) return {nearest_float(in, number), Precision::Double};
  if (const Float* real = number.real())
    return real->formula ? *real->formula : Real(real->constant, Precision::Double);
  const std::optional<Expr> whole = number.whole();
  if (!whole) in.exceptions.refuse(number, "is not a number");
  return Real::from_integer(*whole, Precision::Double);
}

Value arithmetic(Context& in, Operator op, Value a, Value b) {
  if (a.boolean() && b.boolean()) {
    const Cond x = *a.boolean();
    const Cond y = *b.boolean();
    if (op == Operator::BitAnd) return x && y;
    if (op == Operator::BitOr) return x || y;
    if (op == Operator::BitXor) return (x && !y) || (!x && y);
  }
  const bool divides = op == Operator::Divide || op == Operator::FloorDivide || op == Operator::Modulo;
  const Tags tags = a.tags() | b.tags();
  const Tags control_before = in.frame().control;
  if (divides && !is_true(in, b)) in.exceptions.fail("ZeroDivisionError", "division by zero");
  in.frame().control = control_before;
  if (const std::optional<Value> result = is_int(a) && is_int(b) ? on_integers(in, op, a, b) : std::nullopt)
    return *result;
  if (op == Operator::MatMul || op > Operator::Power)
    in.exceptions.refuse(a.real() ? a : b, "does not support " + std::string(spelling_of(op).symbol));

  const Real x = real_of(in, a);
  const Real y = real_of(in, b);
  if (op <= Operator::Divide) {
    constexpr std::array kSteps{Real::Op::Add, Real::Op::Subtract, Real::Op::Multiply, Real::Op::Multiply,
                                Real::Op::Divide};
    return in.heap.make_float(x.apply(kSteps.at(static_cast<size_t>(op)), y), tags);
  }
  if (op == Operator::Power && decide(in, compare_numbers(in, Operator::LessOrEqual, a, Expr(0)))) {
    if (!is_true(in, a) && decide(in, compare_numbers(in, Operator::Less, b, Expr(0))))
      in.exceptions.fail("ZeroDivisionError", "zero to a negative power");
    if (is_true(in, a) && !is_int(b)) in.gaps.give_up("a power of a negative number may be complex");
  }
  const std::optional<double> first = x.known();
  const std::optional<double> second = y.known();
  if (!first || !second) return float_arithmetic(in, op, a, b);
  const double result = on_constants(op, *first, *second);
  if (!std::isfinite(result)) in.gaps.give_up("a float overflows");
  return Float{result, nullptr, tags};
}

Cond compare_numbers(Context& in, Operator op, Value a, Value b) {
  const std::optional<Expr> left = a.whole();
  const std::optional<Expr> right = b.whole();
  const Tags tags = a.tags() | b.tags();
  if (left && right && left->is_constant() && right->is_constant())
    return Cond(ordered(op, left->offset(), right->offset())).with_tags(tags);
  if (left && right) return ordered(op, *left, *right);
  if (const std::optional<int> order = outgrows_float(a) || outgrows_float(b) ? exact_order(in, a, b) : std::nullopt)
    return Cond(ordered(op, *order, 0)).with_tags(tags);
  const Real x = real_of(in, a);
  const Real y = real_of(in, b);
  const std::optional<double> first = x.known();
  const std::optional<double> second = y.known();
  if (first && second) return Cond(ordered(op, *first, *second)).with_tags(tags);
  if (x.may_be_nan() || y.may_be_nan()) in.gaps.give_up("this comparison of floats is not followed");
  const Expr sign = select(less(x, y), -1, select(less(y, x), 1, 0));
  return ordered(op, sign, Expr(0)).with_tags(tags);
}

Expr index_of(Context& in, Value value) {
  value = unboxed(in.gaps.known(value));
  if (const std::optional<Expr> whole = value.whole()) return *whole;
  if (value.as<BigInt>()) give_up_on_big_int(in);
  const std::optional<Value> index = value.object() ? call_special(in, value, "__index__"_n) : std::nullopt;
  if (!index) in.exceptions.refuse(value, "cannot be used as an integer");
  in.budget.check_stack();
  return index_of(in, *index);
}

}  // namespace shapeproof::python
