#include "shapeproof/solver/comparison.h"

#include "node.h"

namespace shapeproof {

std::optional<Comparison> comparison_of(Cond condition) {
  using enum Comparison::Relation;
  const Node* node = condition.node();
  if (!node || node->kind == Kind::All || node->kind == Kind::Any) return std::nullopt;
  if (node->kind == Kind::NonNegative) return Comparison{node->args[0], AtLeast};
  return Comparison{node->args[0], node->kind == Kind::Zero ? Equal : Unequal};
}

std::optional<Expr> slope_of(Expr expr, Symbol symbol) {
  Expr slope = 0;
  for (const Term& term : terms_of(expr)) {
    const Expr monomial = as_expr(term.monomial);
    if (!mentions(monomial, symbol)) continue;
    const std::optional<Expr> factor = exact_quotient(monomial, symbol);
    if (!factor || mentions(*factor, symbol)) return std::nullopt;
    slope = slope + *factor * term.coefficient;
  }
  return slope;
}

}  // namespace shapeproof
