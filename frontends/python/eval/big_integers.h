// Exact arithmetic on constant ints of any size, by GMP. A result that fits 64 bits is an ordinary int again.
#pragma once

#include "../context/context.h"

namespace shapeproof::python {

/// A bool, an int or a BigInt that has only one value.
bool is_constant_int(Value value);

/// Of valid digits, perhaps after a minus sign.
Value int_from_digits(Context& in, const std::string& digits, int base, Tags tags = {});
/// Of a finite float without a fraction.
Value int_from_float(Context& in, double whole, Tags tags);
/// After a minus sign if it is negative.
std::string digits_of(Context& in, Value integer, int base);
/// Raises OverflowError as Python does.
double nearest_float(Context& in, Value integer);

/// The divisor is not 0, and neither the exponent nor the count of a shift is negative.
Value exact_arithmetic(Context& in, Operator op, Value a, Value b);
/// Nothing if the exponent is negative and the base has no inverse. The modulus is not 0.
std::optional<Value> power_modulo(Context& in, Value base, Value exponent, Value modulus);
/// The sign of the difference. `b` may be a constant float, other than NaN.
int compare_exactly(Value a, Value b);

}  // namespace shapeproof::python
