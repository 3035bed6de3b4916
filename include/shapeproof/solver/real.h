// Floating-point values computed from sizes, such as `floor(height * 0.5)`.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "shapeproof/solver/expr.h"

namespace shapeproof {

enum class Precision : uint8_t { Single, Double };

/// A recipe of IEEE operations over integer expressions. Rounding is part of its meaning: it becomes
/// integer arithmetic only where that is exact over the symbols' ranges.
class Real {
 public:
  enum class Op : uint8_t {
    Constant,
    Integer,  ///< The next of the leaves.
    Convert,
    Negate,
    Floor,
    Ceil,
    Trunc,
    Round,
    Sqrt,
    Log,
    Add,  ///< This and the rest take two operands.
    Subtract,
    Multiply,
    Divide,
    Min,
    Max,
  };

  struct Step {
    Op op;
    Precision precision;
    double constant = 0;
    bool operator==(const Step&) const = default;
  };

  Real(double constant, Precision precision);
  static Real from_integer(Expr value, Precision precision);

  /// These throw Overflow when the recipe grows past a small limit.
  Real apply(Op op) const;
  Real apply(Op op, const Real& other) const;
  Real converted(Precision to) const;

  std::optional<double> known() const;
  bool may_be_nan() const;
  Precision precision() const { return steps_.back().precision; }
  const std::vector<Step>& steps() const { return steps_; }
  const std::vector<Expr>& leaves() const { return leaves_; }
  Real substituted(const Substitution& replacements) const;

  /// Rounds toward zero, as a cast does. NaN and values beyond 64 bits give the smallest int64, as on x86.
  Expr to_integer() const;

 private:
  Real() = default;
  Real followed_by(Step step) &&;

  std::vector<Step> steps_;  // in postfix order
  std::vector<Expr> leaves_;
};

Cond less(const Real& a, const Real& b);

}  // namespace shapeproof
