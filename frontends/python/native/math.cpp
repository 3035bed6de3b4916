// The functions of floats that no formula over the sizes can hold.
#include <cmath>

#include "../context/decisions.h"
#include "../eval/numbers.h"
#include "../eval/operators.h"
#include "../flow/likeness.h"
#include "host.h"

namespace shapeproof::python {
namespace {

Value call_libm(In in, Args args) {
  static const std::map<std::string, double (*)(double)> of_one{
      {"acos", std::acos},   {"acosh", std::acosh}, {"asin", std::asin},   {"asinh", std::asinh},
      {"atanh", std::atanh}, {"cbrt", std::cbrt},   {"cosh", std::cosh},   {"erfc", std::erfc},
      {"exp2", std::exp2},   {"expm1", std::expm1}, {"log1p", std::log1p}, {"sinh", std::sinh},
  };
  static const std::map<std::string, double (*)(double, double)> of_two{
      {"atan2", std::atan2},
      {"copysign", std::copysign},
      {"fmod", std::fmod},
      {"hypot", std::hypot},
      {"nextafter", std::nextafter},
      {"remainder", std::remainder},
      {"ldexp", [](double x,
                   double exponent) { return std::ldexp(x, static_cast<int>(std::clamp(exponent, -9999.0, 9999.0))); }},
  };
  const std::string& name = bytes_of(in, args[0]);
  std::vector<double> operands;
  Tags tags;
  for (const Value& operand : std::span(args.positional).subspan(1)) {
    const bool is_unknown = operand.as<Unknown>() && operand.unknown()->is_float;
    const std::optional<double> known = is_unknown ? std::nullopt : real_of(in, operand).known();
    if (!known) return in.heap.make_unknown_float({.is_data = is_unknown && bounds_of(operand).is_data});
    operands.push_back(*known);
    tags |= operand.tags();
  }
  return Float{operands.size() == 1 ? of_one.at(name)(operands[0]) : of_two.at(name)(operands[0], operands[1]), nullptr,
               tags};
}

Value magnitude_of_unknown(In in, Args args) {
  FloatBounds bounds = bounds_of(args[0]);
  std::tie(bounds.lo, bounds.hi) = std::pair(std::max({bounds.lo, -bounds.hi, 0.0}), std::max(bounds.hi, -bounds.lo));
  return in.heap.make_unknown_float(bounds, is_numpys(args[0]));
}

Value extreme_of_unknown(In in, Args args) {
  const FloatBounds a = bounds_of(args[0]);
  const FloatBounds b = bounds_of(args[1]);
  FloatBounds bounds = hull(a, b);
  // A NaN that comes second is passed over.
  if (is_true(in, args[2])) {
    bounds.lo = b.may_be_nan ? a.lo : std::max(a.lo, b.lo);
  } else {
    bounds.hi = b.may_be_nan ? a.hi : std::min(a.hi, b.hi);
  }
  bounds.may_be_nan = a.may_be_nan;
  return in.heap.make_unknown_float(bounds);
}

constexpr auto kMathPrimitives = std::to_array<Primitive>({
    {"extreme_of_unknown", 3, extreme_of_unknown, kAny},
    {"libm", 2, call_libm, kAny},
    {"magnitude_of_unknown", 1, magnitude_of_unknown, kAny},
});

}  // namespace

std::span<const Primitive> math_primitives() { return kMathPrimitives; }

}  // namespace shapeproof::python
