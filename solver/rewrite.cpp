#include <algorithm>

#include "node.h"

namespace shapeproof {
namespace {

class Rewriter {
 public:
  explicit Rewriter(const Replacer& replace) : replace_(replace) {}

  Expr operator()(Expr expr) { return expr.is_constant() ? expr : of(expr.node()) + expr.offset(); }

 private:
  Expr of(const Node* node) {
    if (const auto found = done_.find(node); found != done_.end()) return found->second;
    const std::optional<Expr> replacement = replace_(node);
    return done_[node] = replacement ? *replacement : rebuild(*node);
  }

  Expr rebuild(const Node& node) {
    std::vector<Expr> args;
    args.reserve(node.args.size());
    for (const Expr arg : node.args) args.push_back((*this)(arg));
    if (node.kind != Kind::Sum && std::ranges::equal(args, node.args, &Expr::is)) return as_expr(&node);

    switch (node.kind) {
      case Kind::Sum: {
        Expr sum = 0;
        for (const Term& term : node.terms) sum = sum + of(term.monomial) * term.coefficient;
        return sum;
      }
      case Kind::Product: return product(args);
      case Kind::FloorDiv: return floor_div(args[0], args[1]);
      case Kind::Mod: return floor_mod(args[0], args[1]);
      case Kind::Min: return min(args[0], args[1]);
      case Kind::Max: return max(args[0], args[1]);
      case Kind::Select: return select(as_cond(args[0]), args[1], args[2]);
      case Kind::Rounded: return rounded(node.recipe, std::move(args));
      case Kind::Lookup: return looked_up(*node.entries, args[0]);
      case Kind::Zero: return as_expr(args[0] == 0);
      case Kind::NonZero: return as_expr(args[0] != 0);
      case Kind::NonNegative: return as_expr(args[0] >= 0);
      default: break;
    }
    std::vector<Cond> parts(args.size());
    std::ranges::transform(args, parts.begin(), as_cond);
    return as_expr(node.kind == Kind::All ? all_of(parts) : any_of(parts));
  }

  const Replacer& replace_;
  std::unordered_map<const Node*, Expr> done_;
};

}  // namespace

Expr rewrite(Expr expr, const Replacer& replace) { return Rewriter(replace)(expr); }

Expr substitute(Expr expr, const Substitution& replacements) {
  if (expr.is_constant()) return expr;
  return rewrite(expr, [&](const Node* node) -> std::optional<Expr> {
    const auto is_replaced = [&](Symbol symbol) { return replacements.contains(symbol); };
    if (std::ranges::none_of(node->symbols, is_replaced)) return as_expr(node);
    if (node->kind == Kind::Symbol) return replacements.at(Symbol(node));
    return std::nullopt;
  });
}

Cond substitute(Cond condition, const Substitution& replacements) {
  return as_cond(substitute(as_expr(condition), replacements));
}

Cond substitute(Cond condition, const Point& point) {
  return substitute(condition, Substitution(point.begin(), point.end()));
}

}  // namespace shapeproof
