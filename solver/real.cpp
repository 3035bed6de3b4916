// Float recipes: building them, and running them at a point or over ranges.
#include "shapeproof/solver/real.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "node.h"

namespace shapeproof {
namespace {

using Op = Real::Op;

constexpr size_t kMaxSteps = 48;

double to_precision(double value, Precision precision) {
  return precision == Precision::Single ? static_cast<double>(static_cast<float>(value)) : value;
}

double convert(Wide value, Precision precision) {
  return precision == Precision::Single ? static_cast<double>(static_cast<float>(value)) : static_cast<double>(value);
}

// Rounding a double result again gives the correctly rounded float for each of + - * / and sqrt.
double perform(Real::Step step, double a, double b) {
  const auto exact = [&] {
    switch (step.op) {
      case Op::Negate: return -a;
      case Op::Floor: return std::floor(a);
      case Op::Ceil: return std::ceil(a);
      case Op::Trunc: return std::trunc(a);
      case Op::Round: return std::nearbyint(a);
      case Op::Sqrt: return std::sqrt(a);
      case Op::Log: return std::log(a);
      case Op::Add: return a + b;
      case Op::Subtract: return a - b;
      case Op::Multiply: return a * b;
      case Op::Divide: return a / b;
      case Op::Min: return std::isnan(b) ? b : std::min(a, b);
      case Op::Max: return std::isnan(b) ? b : std::max(a, b);
      default: return a;
    }
  };
  return to_precision(exact(), step.precision);
}

}  // namespace

double run_recipe(std::span<const Real::Step> recipe, std::span<const Wide> leaves) {
  std::array<double, kMaxSteps> stack{};
  size_t size = 0;
  auto leaf = leaves.begin();
  for (const Real::Step& step : recipe) {
    if (step.op <= Op::Integer) {
      stack[size++] = step.op == Op::Constant ? step.constant : convert(*leaf++, step.precision);
    } else {
      const double right = step.op >= Op::Add ? stack[--size] : 0;
      stack[size - 1] = perform(step, stack[size - 1], right);
    }
  }
  return stack[0];
}

int64_t cast_to_integer(double value) { return std::abs(value) < 0x1p63 ? static_cast<int64_t>(value) : INT64_MIN; }

// Every operation is monotonic in each operand, rounding included, so the corners hold the extremes.
Interval recipe_range(std::span<const Real::Step> recipe, std::span<const Interval> leaves) {
  using Ends = std::pair<double, double>;
  constexpr Interval kAnything{INT64_MIN, INT64_MAX};
  std::vector<Ends> stack;
  auto leaf = leaves.begin();
  for (const Real::Step& step : recipe) {
    if (step.op == Op::Constant) {
      stack.emplace_back(step.constant, step.constant);
    } else if (step.op == Op::Integer) {
      if (!leaf->within(kAnything)) return kAnything;
      stack.emplace_back(convert(leaf->lo, step.precision), convert(leaf->hi, step.precision));
      ++leaf;
    } else {
      const Ends b = stack.back();
      if (step.op >= Op::Add) stack.pop_back();
      const Ends a = stack.back();
      if (step.op == Op::Divide && b.first <= 0 && b.second >= 0) return kAnything;
      const std::array corners{perform(step, a.first, b.first), perform(step, a.first, b.second),
                               perform(step, a.second, b.first), perform(step, a.second, b.second)};
      if (!std::ranges::all_of(corners, [](double corner) { return std::isfinite(corner); })) return kAnything;
      stack.back() = {std::ranges::min(corners), std::ranges::max(corners)};
    }
  }
  const Interval range{cast_to_integer(stack[0].first), cast_to_integer(stack[0].second)};
  return range.lo == INT64_MIN || range.hi == INT64_MIN ? kAnything : range;
}

Real::Real(double constant, Precision precision)
    : steps_{{Op::Constant, precision, to_precision(constant, precision)}} {}

Real Real::from_integer(Expr value, Precision precision) {
  if (value.is_constant()) return {convert(value.offset(), precision), precision};
  Real real;
  real.steps_.push_back({Op::Integer, precision});
  real.leaves_.push_back(value);
  return real;
}

Real Real::followed_by(Step step) && {
  if (steps_.size() >= kMaxSteps) throw Overflow();
  steps_.push_back(step);
  if (leaves_.empty()) return {run_recipe(steps_, {}), step.precision};
  return std::move(*this);
}

Real Real::apply(Op op) const { return Real(*this).followed_by({op, precision()}); }

Real Real::apply(Op op, const Real& other) const {
  Real both = *this;
  std::ranges::copy(other.steps_, std::back_inserter(both.steps_));
  std::ranges::copy(other.leaves_, std::back_inserter(both.leaves_));
  return std::move(both).followed_by({op, precision()});
}

Real Real::converted(Precision to) const {
  return to == precision() ? *this : Real(*this).followed_by({Op::Convert, to});
}

std::optional<double> Real::known() const {
  std::vector<Wide> values;
  for (const Expr leaf : leaves_) {
    const std::optional<int64_t> value = leaf.known();
    if (!value) return std::nullopt;
    values.push_back(*value);
  }
  return run_recipe(steps_, values);
}

bool Real::may_be_nan() const {
  if (const std::optional<double> value = known()) return std::isnan(*value);
  return to_integer().bounds().lo <= INT64_MIN;
}

Real Real::substituted(const Substitution& replacements) const {
  Real result = *this;
  for (Expr& leaf : result.leaves_) leaf = substitute(leaf, replacements);
  return result;
}

Expr Real::to_integer() const { return rounded(steps_, leaves_); }

Cond less(const Real& a, const Real& b) {
  const std::optional<double> left = a.known();
  const std::optional<double> right = b.known();
  if (left && right) return *left < *right;
  // A float difference has the exact sign. Clamping keeps the cast in range; NaN casts to less than -1.
  const Precision precision = a.precision();
  const Real difference = a.apply(Op::Subtract, b).apply(Op::Floor);
  if (const Expr direct = difference.to_integer(); direct.bounds().lo > INT64_MIN) return direct < 0;
  return difference.apply(Op::Max, {-1, precision}).apply(Op::Min, {0, precision}).to_integer() == -1;
}

}  // namespace shapeproof
