#pragma once

#include "shapeproof/solver/expr.h"

namespace shapeproof {

/// Symbolic bounds on a set of integers.
struct Extremes {
  Expr lo;
  Expr hi;
  bool attained = false;  ///< Both bounds are members of the set, unless it is empty.
};

/// Bounds on `expr` while each key of `last` runs from 0 to its value. The result mentions none of the keys.
std::optional<Extremes> extremes(Expr expr, const Substitution& last);

/// Bounds on `a * b`, `a + b` and so on, for any two members of the sets.
Extremes sum_extremes(const Extremes& a, const Extremes& b);
Extremes product_extremes(const Extremes& a, const Extremes& b);
Extremes union_extremes(const Extremes& a, const Extremes& b);

/// For `condition` of the form `rest - c * symbol >= 0`, c > 0: the largest value of `symbol` that meets it.
std::optional<Expr> largest_satisfying(Cond condition, Symbol symbol);

/// The largest magnitude among the constant factors of its terms, at any depth.
Wide largest_coefficient(Expr expr);

}  // namespace shapeproof
