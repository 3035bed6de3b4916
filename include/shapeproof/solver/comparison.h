// Taking a condition apart.
#pragma once

#include "shapeproof/solver/expr.h"

namespace shapeproof {

/// `difference` compared with 0.
struct Comparison {
  enum class Relation : uint8_t { Equal, Unequal, AtLeast };

  Expr difference;
  Relation relation;
};

/// Nothing for a constant, a conjunction or a disjunction.
std::optional<Comparison> comparison_of(Cond condition);

/// The `b` of `a + b * symbol`, if the expression has that form.
std::optional<Expr> slope_of(Expr expr, Symbol symbol);

}  // namespace shapeproof
