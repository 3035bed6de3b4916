#pragma once

#include <algorithm>
#include <cmath>

#include "value.h"

namespace shapeproof::python {

/// What is known of a float that is not followed exactly.
struct FloatBounds {
  double lo = -HUGE_VAL;
  double hi = HUGE_VAL;
  bool may_be_nan = true;
  bool is_data = true;  ///< Data or chance has a hand in it, so it is taken not to be exactly 0.

  bool covers(const FloatBounds& other) const {
    return lo <= other.lo && other.hi <= hi && (may_be_nan || !other.may_be_nan) && (!is_data || other.is_data);
  }
};

inline FloatBounds hull(const FloatBounds& a, const FloatBounds& b) {
  // A constant other than 0 is as safe a divisor as data is.
  const auto is_safe = [](const FloatBounds& one) { return one.is_data || one.lo > 0 || one.hi < 0; };
  return {std::min(a.lo, b.lo), std::max(a.hi, b.hi), a.may_be_nan || b.may_be_nan, is_safe(a) && is_safe(b)};
}

/// For a number, or an unknown float.
FloatBounds bounds_of(Value number);

}  // namespace shapeproof::python
