// Conditions in normal form: comparisons with zero, under conjunctions and disjunctions.
#include <algorithm>
#include <array>
#include <ranges>

#include "node.h"

namespace shapeproof {
namespace {

/// Divides by the positive atoms that every term has: `8*batch*seq - 80*batch` becomes `8*seq - 80`.
Expr without_positive_factors(Expr expr) {
  if (expr.is_constant() || expr.offset() != 0) return expr;
  for (const Node* atom : factors_of(terms_of(expr)[0].monomial)) {
    if (atom->range.lo > 0) expr = exact_quotient(expr, as_expr(atom)).value_or(expr);
  }
  return expr;
}

/// Comparing a choice between constants is a choice between truths. Booleans are held this way.
std::optional<Cond> through_choice(Expr expr, Cond (*compare)(Expr)) {
  const std::vector<Term> terms = terms_of(expr);
  if (terms.size() != 1 || terms[0].monomial->kind != Kind::Select) return std::nullopt;
  const std::vector<Expr>& args = terms[0].monomial->args;
  if (!args[1].is_constant() || !args[2].is_constant()) return std::nullopt;
  const Cond chosen = as_cond(args[0]);
  const auto arm = [&](Expr value) { return compare(value * terms[0].coefficient + expr.offset()); };
  return (chosen && arm(args[1])) || (!chosen && arm(args[2]));
}

Cond is_non_negative(Expr expr) {
  expr = without_positive_factors(expr);
  const Interval range = expr.bounds();
  if (range.lo >= 0 || range.hi < 0) return range.lo >= 0;
  if (const std::optional<Cond> choice = through_choice(expr, is_non_negative)) return *choice;

  std::vector<Term> terms = terms_of(expr);
  if (const int64_t content = content_of(terms); content > 1) {
    for (Term& term : terms) term.coefficient /= content;
    return is_non_negative(from_terms(std::move(terms), narrow(floor_quotient(expr.offset(), content))));
  }
  // x // c >= k is x >= c * k.
  if (const Node* atom = terms[0].monomial;
      terms.size() == 1 && atom->kind == Kind::FloorDiv && atom->args[1].is_constant()) {
    const Expr x = atom->args[0];
    const Expr c = atom->args[1];
    return terms[0].coefficient > 0 ? x >= c * -Expr(expr.offset()) : x < c * (Expr(expr.offset()) + 1);
  }
  return Cond(make_node(Kind::NonNegative, {expr}));
}

Cond is_zero(Expr expr) {
  expr = without_positive_factors(expr);
  const Interval range = expr.bounds();
  if (!range.contains(0) || range.is_point()) return range.contains(0);
  if (const std::optional<Cond> choice = through_choice(expr, is_zero)) return *choice;

  std::vector<Term> terms = terms_of(expr);
  const int64_t scale = terms[0].coefficient < 0 ? -content_of(terms) : content_of(terms);
  if (scale == 1) return Cond(make_node(Kind::Zero, {expr}));
  if (Wide{expr.offset()} % scale != 0) return false;
  for (Term& term : terms) term.coefficient /= scale;
  return is_zero(from_terms(std::move(terms), narrow(Wide{expr.offset()} / scale)));
}

bool is_comparison(const Node* node) { return node->kind != Kind::All && node->kind != Kind::Any; }

/// Of the bounds on each polynomial, leaves the one that decides a junction of this kind.
void drop_needless_bounds(Kind junction, std::vector<Expr>& parts) {
  const auto is_bound = [](Expr part) { return part.node()->kind == Kind::NonNegative; };
  if (std::ranges::count_if(parts, is_bound) < 2) return;
  std::unordered_map<const Node*, int64_t> deciding;
  for (const Expr part : parts | std::views::filter(is_bound)) {
    const Expr bounded = part.node()->args[0];
    int64_t& offset = deciding.try_emplace(bounded.node(), bounded.offset()).first->second;
    offset = junction == Kind::All ? std::min(offset, bounded.offset()) : std::max(offset, bounded.offset());
  }
  std::erase_if(parts, [&](Expr part) {
    return is_bound(part) && deciding.at(part.node()->args[0].node()) != part.node()->args[0].offset();
  });
}

Cond negate(const Node& node) {
  switch (node.kind) {
    case Kind::Zero: return Cond(make_node(Kind::NonZero, node.args));
    case Kind::NonZero: return Cond(make_node(Kind::Zero, node.args));
    case Kind::NonNegative: return is_non_negative(Expr(-1) - node.args[0]);
    default: break;
  }
  std::vector<Cond> opposites;
  opposites.reserve(node.args.size());
  for (const Expr arg : node.args) opposites.push_back(!as_cond(arg));
  return untagged::junction(node.kind == Kind::All ? Kind::Any : Kind::All, opposites);
}

}  // namespace

Cond untagged::junction(Kind kind, std::span<const Cond> conditions) {
  constexpr size_t kMaxNegated = 32;
  const bool neutral = kind == Kind::All;
  std::vector<Expr> parts;
  for (const Cond condition : conditions) {
    if (condition.is(neutral)) continue;
    if (condition.is(!neutral)) return !neutral;
    if (condition.node()->kind == kind) {
      std::ranges::copy(condition.node()->args, std::back_inserter(parts));
    } else {
      parts.push_back(as_expr(condition));
    }
  }
  std::ranges::sort(parts, ordered_before);
  const auto repeats = std::ranges::unique(parts, &Expr::is);
  parts.erase(repeats.begin(), repeats.end());

  if (parts.size() > 1 && parts.size() <= kMaxNegated) {
    for (const Expr part : parts) {
      if (!is_comparison(part.node())) continue;
      const Cond negation = !as_cond(part);
      if (negation.node() && std::ranges::binary_search(parts, as_expr(negation), ordered_before)) return !neutral;
    }
  }
  drop_needless_bounds(kind, parts);
  if (parts.size() <= 1) return parts.empty() ? Cond(neutral) : as_cond(parts[0]);
  return Cond(make_node(kind, std::move(parts)));
}

Cond untagged::equal(Expr a, Expr b) {
  if (a.node() == b.node()) return a.is(b);
  if (intersect(a.bounds(), b.bounds()).is_empty()) return false;
  return is_zero(a - b);
}

Cond untagged::at_least(Expr a, Expr b) {
  if (a.node() == b.node()) return a.offset() >= b.offset();
  if (a.bounds().lo >= b.bounds().hi) return true;
  if (a.bounds().hi < b.bounds().lo) return false;
  return is_non_negative(a - b);
}

Cond operator!=(Expr a, Expr b) { return !(a == b); }
Cond operator<(Expr a, Expr b) { return !(a >= b); }
Cond operator<=(Expr a, Expr b) { return b >= a; }
Cond operator>(Expr a, Expr b) { return !(b >= a); }

Cond untagged::opposite(Cond a) {
  const Node* node = a.node();
  if (!node) return a.is_false();
  if (!node->negation) node->negation = negate(*node);
  return *node->negation;
}

Cond untagged::both(Cond a, Cond b) {
  if (!a.node()) return a.is_true() ? b : a;
  if (!b.node()) return b.is_true() ? a : b;
  return junction(Kind::All, std::array{a, b});
}

Cond untagged::either(Cond a, Cond b) {
  if (!a.node()) return a.is_true() ? a : b;
  if (!b.node()) return b.is_true() ? b : a;
  return junction(Kind::Any, std::array{a, b});
}

Cond implies(Cond premise, Cond conclusion) { return !premise || conclusion; }

std::vector<Cond> conjuncts(Cond condition) {
  if (condition.is_true()) return {};
  if (condition.is_false() || condition.node()->kind != Kind::All) return {condition};
  std::vector<Cond> parts;
  for (const Expr arg : condition.node()->args) parts.push_back(as_cond(arg));
  return parts;
}

}  // namespace shapeproof
