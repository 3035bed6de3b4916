// Primitives on numbers. Each keeps a symbolic argument symbolic where it can.
#include <cmath>

#include "../context/decisions.h"
#include "../context/gaps.h"
#include "../eval/big_integers.h"
#include "../eval/mistakes.h"
#include "../eval/numbers.h"
#include "../eval/operators.h"
#include "../eval/unknown_floats.h"
#include "host.h"

namespace shapeproof::python {
namespace {

template <Real::Op kRounding>
Value to_integer(In in, Args args) {
  const auto rounding = [](double x) { return Real(x, Precision::Double).apply(kRounding).known().value_or(x); };
  if (is_unknown_float(args[0])) return round_float(in, *args[0].unknown(), rounding);
  if (args[0].unknown()) return in.gaps.use(args[0].unknown());
  const Value number = unboxed(args[0]);
  if (const std::optional<Expr> whole = number.whole()) return *whole;
  if (number.as<BigInt>()) return number;
  const Real rounded = real_of(in, number).apply(kRounding);
  if (const std::optional<double> whole = rounded.known()) {
    if (std::isnan(*whole)) reject(in, "ValueError", "cannot convert NaN to an integer", number.tags());
    if (std::isinf(*whole)) reject(in, "OverflowError", "cannot convert infinity to an integer", number.tags());
    return int_from_float(in, *whole, number.tags());
  }
  const Expr integer = rounded.to_integer();
  if (!in.builder.holds(integer > INT64_MIN)) in.gaps.give_up("a float that may be infinite or huge becomes an int");
  return integer.with_tags(args[0].tags());
}

/// The greater of two ints without a branch, or None if they are not both ints.
template <bool kIsMax>
Value extreme(In /*in*/, Args args) {
  const Expr* a = args[0].integer();
  const Expr* b = args[1].integer();
  if (!a || !b) return {};
  if (!a->is_constant() || !b->is_constant() || a->is(*b))
    return Value(kIsMax ? max(*a, *b) : min(*a, *b)).as_numpy(args[0].is_numpy() && args[1].is_numpy());
  // The one that lost had no part in the result.
  return (a->offset() > b->offset()) == kIsMax ? args[0] : args[1];
}

Value real_function(In in, Args args) {
  static const std::map<std::string, double (*)(double)> functions{
      {"atan", std::atan}, {"cos", std::cos},     {"erf", std::erf},   {"exp", std::exp},
      {"log", std::log},   {"log10", std::log10}, {"log2", std::log2}, {"sin", std::sin},
      {"sqrt", std::sqrt}, {"tan", std::tan},     {"tanh", std::tanh},
  };
  const std::string& name = bytes_of(in, args[0]);
  if (is_unknown_float(args[1])) return float_function(in, name, functions.at(name), args[1]);
  const Real real = real_of(in, args[1]);
  if (const std::optional<double> value = real.known())
    return Float{functions.at(name)(*value), nullptr, args[1].tags()};
  if (name == "sqrt" || name == "log")
    return in.heap.make_float(real.apply(name == "log" ? Real::Op::Log : Real::Op::Sqrt), args[1].tags());
  return float_function(in, name, functions.at(name), args[1]);
}

Value opaque_integer(In in, Args args) {
  mark(in, "random");
  return in.builder.opaque(index_of(in, args[0]), index_of(in, args[1]));
}

Value random_integer(In in, Args args) {
  mark(in, "random");
  return in.builder.draw(index_of(in, args[0]), index_of(in, args[1]));
}

Value is_numpy(In /*in*/, Args args) {
  return Cond(args[0].is_numpy() || (args[0].as<Unknown>() && args[0].unknown()->is_numpy));
}

Value as_index(In in, Args args) { return unboxed(args[0]).as<BigInt>() ? unboxed(args[0]) : index_of(in, args[0]); }

Value is_constant_number(In in, Args args) {
  const Value number = unboxed(args[0]);
  if (number.real()) return Cond(!number.real()->formula);
  return Cond(!number.unknown() && (number.as<BigInt>() || index_of(in, number).is_constant()));
}

Value new_number(In in, Args args) {
  return in.heap.make<Boxed>(&expect<Class>(in, args[0]), [&](Boxed& fresh) {
    fresh.number = args[1];
    fresh.tags = args[1].tags();
  });
}

Value modular_power(In in, Args args) {
  const auto fixed = [&](Value value) { return value.as<BigInt>() ? value : Expr(fix(in, index_of(in, value))); };
  return power_modulo(in, fixed(args[0]), fixed(args[1]), fixed(args[2])).value_or(Value());
}

Value split_float(In in, Args args) {
  const std::optional<double> value = real_of(in, args[0]).known();
  if (!value) in.gaps.give_up("the parts of a float that depends on the sizes are not modelled");
  int exponent = 0;
  const Float mantissa{std::frexp(*value, &exponent), nullptr, args[0].tags()};
  return in.heap.make_sequence(in.types().tuple, {mantissa, Expr(exponent)});
}

constexpr auto kNumberPrimitives = std::to_array<Primitive>({
    {"any_float", 0, [](In in, Args) -> Value { return in.heap.make_unknown_float(); }},
    {"any_int", 2, opaque_integer},
    {"any_numpy_float", 0, [](In in, Args) -> Value { return in.heap.make_unknown_float({}, true); }},
    {"as_numpy", 1, [](In /*in*/, Args args) { return args[0].as_numpy(); }, kAny},
    {"ceil", 1, to_integer<Real::Op::Ceil>, kAny},
    {"fix", 1,
     [](In in, Args args) -> Value { return Expr(fix(in, index_of(in, args[0]))).with_tags(args[0].tags()); }},
    {"floor", 1, to_integer<Real::Op::Floor>, kAny},
    {"frexp", 1, split_float},
    {"holds", 1, [](In in, Args args) -> Value { return Cond(in.builder.holds(truth_of(in, args[0]))); }},
    {"index", 1, as_index},
    {"is_constant", 1, is_constant_number, kAny},
    {"is_numpy", 1, is_numpy, kAny},
    {"max", 2, extreme<true>, kAny},
    {"min", 2, extreme<false>, kAny},
    {"new_number", 2, new_number},
    {"power_modulo", 3, modular_power},
    {"random_float", 0, [](In in, Args) { return draw_float(in); }},
    {"random_int", 2, random_integer},
    {"real_function", 2, real_function, kAny},
    {"round", 1, to_integer<Real::Op::Round>, kAny},
    {"trunc", 1, to_integer<Real::Op::Trunc>, kAny},
    {"truth", 1, [](In in, Args args) -> Value { return truth_of(in, args[0]); }},
});

}  // namespace

std::span<const Primitive> number_primitives() { return kNumberPrimitives; }

}  // namespace shapeproof::python
