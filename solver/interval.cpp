#include "shapeproof/solver/interval.h"

#include <algorithm>
#include <limits>

namespace shapeproof {
namespace {

constexpr Wide kInfinity = Interval::kInfinity;

bool is_infinite(Wide value) { return value >= kInfinity || value <= -kInfinity; }

bool fits_32_bits(Wide value) { return value >> 32 == 0; }

// A huge lower bound stays finite, so that an infinite end always means "unbounded on that side".
Interval saturated(Wide lo, Wide hi) {
  return {std::clamp(lo, -kInfinity, kInfinity - 1), std::clamp(hi, -kInfinity + 1, kInfinity)};
}

Wide saturating_product(Wide a, Wide b) {
  Wide product = 0;
  if (__builtin_mul_overflow(a, b, &product)) return (a < 0) == (b < 0) ? kInfinity : -kInfinity;
  return product;
}

Wide saturating_quotient(Wide a, Wide b) {
  if (is_infinite(a)) return (a < 0) == (b < 0) ? kInfinity : -kInfinity;
  return floor_quotient(a, b);
}

Interval over_corners(Interval a, Interval b, Wide (*apply)(Wide, Wide)) {
  const auto [lo, hi] = std::minmax({apply(a.lo, b.lo), apply(a.lo, b.hi), apply(a.hi, b.lo), apply(a.hi, b.hi)});
  return saturated(lo, hi);
}

}  // namespace

Wide floor_quotient(Wide a, Wide b) {
  if (b == 0) return 0;
  // Enumeration spends most of its time here, and narrow division is several times faster.
  if (fits_32_bits(a) && fits_32_bits(b)) return static_cast<uint32_t>(a) / static_cast<uint32_t>(b);
  const Wide quotient = a / b;
  return (a < 0) != (b < 0) && quotient * b != a ? quotient - 1 : quotient;
}

Wide floor_remainder(Wide a, Wide b) { return a - floor_quotient(a, b) * b; }

int64_t narrow(Wide value) {
  if (value < std::numeric_limits<int64_t>::min() || value > std::numeric_limits<int64_t>::max()) throw Overflow();
  return static_cast<int64_t>(value);
}

Interval operator+(Interval a, Interval b) {
  return saturated(is_infinite(a.lo) || is_infinite(b.lo) ? -kInfinity : a.lo + b.lo,
                   is_infinite(a.hi) || is_infinite(b.hi) ? kInfinity : a.hi + b.hi);
}

Interval operator*(Interval a, Interval b) { return over_corners(a, b, saturating_product); }

Interval floor_quotient(Interval a, Interval b) {
  if (b.lo > 0 || b.hi < 0) return over_corners(a, b, saturating_quotient);
  Interval result = Interval::point(0);
  if (b.hi > 0) result = hull(result, floor_quotient(a, Interval{1, b.hi}));
  if (b.lo < 0) result = hull(result, floor_quotient(a, Interval{b.lo, -1}));
  return result;
}

Interval floor_remainder(Interval a, Interval b) {
  if (a.is_point() && b.is_point()) return Interval::point(floor_remainder(a.lo, b.lo));
  const Wide below_divisor = is_infinite(b.hi) ? kInfinity : b.hi - 1;
  if (b.lo > 0) return {0, a.lo >= 0 ? std::min(a.hi, below_divisor) : below_divisor};
  const Interval result{std::min<Wide>(b.lo, 0), std::max<Wide>(below_divisor, 0)};
  return b.contains(0) ? hull(result, a) : result;
}

Interval hull(Interval a, Interval b) { return {std::min(a.lo, b.lo), std::max(a.hi, b.hi)}; }

Interval intersect(Interval a, Interval b) { return {std::max(a.lo, b.lo), std::min(a.hi, b.hi)}; }

}  // namespace shapeproof
