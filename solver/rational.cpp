// Turns a float recipe into integer arithmetic, where that gives the same answer over the whole range.
#include <algorithm>
#include <bit>
#include <cmath>

#include "node.h"
#include "search.h"

namespace shapeproof {
namespace {

using Op = Real::Op;

constexpr int64_t kComparisonWork = 2'000'000;

/// How a float relates to the ratio that stands for it.
enum class Fidelity : uint8_t {
  Exact,
  RoundedOnce,  // too slightly to cross an integer, so floor and ceil agree with the ratio's
  Guess,
};

struct Ratio {
  Expr numerator;
  Expr denominator;  // positive
  Fidelity fidelity;
};

/// The fraction that a constant is or, like 0.1f, was meant to be.
std::optional<Ratio> ratio_of(double value) {
  if (!(std::abs(value) < 0x1p31)) return std::nullopt;
  for (int64_t denominator = 1; denominator <= 65536; denominator *= 2) {
    const double scaled = value * static_cast<double>(denominator);
    if (scaled == std::floor(scaled)) return Ratio{static_cast<int64_t>(scaled), denominator, Fidelity::Exact};
  }
  for (int64_t denominator = 1; denominator <= 1000; ++denominator) {
    const double scaled = value * static_cast<double>(denominator);
    if (std::abs(scaled - std::round(scaled)) < std::abs(scaled) * 0x1p-23) {
      return Ratio{std::llround(scaled), denominator, Fidelity::Guess};
    }
  }
  return std::nullopt;
}

/// Judges a freshly computed ratio, given whether its operands were exact.
Ratio judged(Expr numerator, Expr denominator, bool from_exact, Precision precision) {
  const Wide limit = Wide{1} << (precision == Precision::Single ? 24 : 53);
  if (!from_exact || !numerator.bounds().within({1 - limit, limit - 1}))
    return {numerator, denominator, Fidelity::Guess};
  const bool is_dyadic = denominator.is_constant() && std::has_single_bit(static_cast<uint64_t>(denominator.offset()));
  return {numerator, denominator, is_dyadic ? Fidelity::Exact : Fidelity::RoundedOnce};
}

std::optional<Ratio> unary(Real::Step step, const Ratio& a) {
  const Fidelity after_rounding = a.fidelity == Fidelity::Guess ? Fidelity::Guess : Fidelity::Exact;
  switch (step.op) {
    case Op::Convert: return judged(a.numerator, a.denominator, a.fidelity == Fidelity::Exact, step.precision);
    case Op::Negate: return Ratio{-a.numerator, a.denominator, a.fidelity};
    case Op::Floor: return Ratio{floor_div(a.numerator, a.denominator), 1, after_rounding};
    case Op::Ceil: return Ratio{ceil_div(a.numerator, a.denominator), 1, after_rounding};
    case Op::Trunc: return Ratio{trunc_div(a.numerator, a.denominator), 1, after_rounding};
    default: return std::nullopt;
  }
}

std::optional<Ratio> binary(Real::Step step, const Ratio& a, const Ratio& b) {
  const bool exact = a.fidelity == Fidelity::Exact && b.fidelity == Fidelity::Exact;
  const Expr left = a.numerator * b.denominator;
  const Expr right = b.numerator * a.denominator;
  const Expr common = a.denominator * b.denominator;
  switch (step.op) {
    case Op::Add: return judged(left + right, common, exact, step.precision);
    case Op::Subtract: return judged(left - right, common, exact, step.precision);
    case Op::Min: return judged(min(left, right), common, exact, step.precision);
    case Op::Max: return judged(max(left, right), common, exact, step.precision);
    case Op::Multiply: return judged(a.numerator * b.numerator, common, exact, step.precision);
    default: break;
  }
  if (right.bounds().lo > 0) return judged(left, right, exact, step.precision);
  if (right.bounds().hi < 0) return judged(-left, -right, exact, step.precision);
  return std::nullopt;
}

std::optional<Ratio> truncated_ratio(const Node& atom) {
  std::vector<Ratio> stack;
  auto leaf = atom.args.begin();
  for (const Real::Step& step : atom.recipe) {
    std::optional<Ratio> result;
    if (step.op == Op::Constant) {
      result = ratio_of(step.constant);
    } else if (step.op == Op::Integer) {
      result = judged(*leaf++, 1, true, step.precision);
    } else {
      const size_t first = stack.size() - (step.op >= Op::Add ? 2 : 1);
      result = step.op >= Op::Add ? binary(step, stack[first], stack.back()) : unary(step, stack.back());
      stack.resize(first);
    }
    if (!result) return std::nullopt;
    stack.push_back(*result);
  }
  return unary({Op::Trunc, Precision::Double}, stack[0]);
}

Expr rational_form(const Node& atom) {
  const Expr opaque = as_expr(&atom);
  try {
    const std::optional<Ratio> ratio = truncated_ratio(atom);
    if (!ratio) return opaque;
    if (ratio->fidelity == Fidelity::Exact) return ratio->numerator;
    Tape differs(ratio->numerator != opaque);
    const bool agrees = enumerate(differs, kComparisonWork).is_unsatisfiable();
    return agrees ? ratio->numerator : opaque;
  } catch (const Overflow&) {
    return opaque;
  }
}

}  // namespace

Expr rounded(std::vector<Real::Step> recipe, std::vector<Expr> leaves) {
  const auto symbolic = std::ranges::find_if_not(leaves, &Expr::is_constant);
  if (symbolic == leaves.end()) {
    std::vector<Wide> values(leaves.size());
    std::ranges::transform(leaves, values.begin(), &Expr::offset);
    return cast_to_integer(run_recipe(recipe, values));
  }
  NodeTable* table = symbolic->node()->table;
  const Node* atom = table->intern({.kind = Kind::Rounded, .args = std::move(leaves), .recipe = std::move(recipe)});
  if (!atom->rational_form) atom->rational_form = rational_form(*atom);
  return *atom->rational_form;
}

}  // namespace shapeproof
