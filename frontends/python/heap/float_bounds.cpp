#include "float_bounds.h"

#include "objects.h"

namespace shapeproof::python {

FloatBounds bounds_of(Value number) {
  if (const auto* unknown = number.as<Unknown>()) return unknown->bounds;
  const auto end = [](Wide value, int margin) {
    return value <= INT64_MIN || value >= INT64_MAX ? std::copysign(HUGE_VAL, margin) : static_cast<double>(value);
  };
  if (const std::optional<Expr> whole = number.whole())
    return {end(whole->bounds().lo, -1), end(whole->bounds().hi, 1), false, false};
  const Float& real = *number.real();
  if (number.is_nan()) return {.is_data = false};
  if (!real.formula) return {real.constant, real.constant, false, false};
  const Interval floors = real.formula->apply(Real::Op::Floor).to_integer().bounds();
  // The smallest int64 also stands for what is too large.
  if (floors.lo <= INT64_MIN) return {.may_be_nan = real.formula->may_be_nan(), .is_data = false};
  return {end(floors.lo, -1), end(floors.hi + 1, 1), false, false};
}

}  // namespace shapeproof::python
