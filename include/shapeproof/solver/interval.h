#pragma once

#include <cstdint>
#include <stdexcept>

namespace shapeproof {

/// A product of a few sizes outgrows 64 bits, so bounds and evaluation use 128.
using Wide = __int128_t;

/// Thrown instead of wrapping, when a number or an expression outgrows its representation.
struct Overflow : std::overflow_error {
  Overflow() : std::overflow_error("a size formula grew too large to represent") {}
};

/// Python's `//` and `%`, made total: `a // 0` is 0 and `a % 0` is `a`.
Wide floor_quotient(Wide a, Wide b);
Wide floor_remainder(Wide a, Wide b);

/// Narrows to 64 bits, or throws Overflow.
int64_t narrow(Wide value);

/// A closed range of integers. Arithmetic on it only ever widens.
struct Interval {
  static constexpr Wide kInfinity = Wide{1} << 100;

  Wide lo = -kInfinity;
  Wide hi = kInfinity;

  static Interval point(Wide value) { return {value, value}; }
  bool is_point() const { return lo == hi; }
  bool is_empty() const { return lo > hi; }
  bool contains(Wide value) const { return lo <= value && value <= hi; }
  bool within(Interval outer) const { return outer.lo <= lo && hi <= outer.hi; }
};

Interval operator+(Interval a, Interval b);
Interval operator*(Interval a, Interval b);
Interval floor_quotient(Interval a, Interval b);
Interval floor_remainder(Interval a, Interval b);
Interval hull(Interval a, Interval b);
Interval intersect(Interval a, Interval b);

}  // namespace shapeproof
