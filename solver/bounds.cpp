// Interval analysis: the rung of the decision ladder that settles most inequalities.
#include <algorithm>
#include <ranges>

#include "node.h"

namespace shapeproof {
namespace {

// How many atoms one call of bounds() may open up.
constexpr int kExpansions = 24;
constexpr int kMaxRefinedDepth = 12;

Interval truth_range(bool can_fail, bool can_hold) { return {can_fail ? 0 : 1, can_hold ? 1 : 0}; }

Interval tight_range_of(const Node* node) { return as_expr(node).bounds(); }

Interval plain_range(std::span<const Term> terms, int64_t constant) {
  Interval sum = Interval::point(constant);
  for (const Term& term : terms) sum = sum + Interval::point(term.coefficient) * term.monomial->range;
  return sum;
}

bool share_a_symbol(const Node* a, const Node* b) {
  return std::ranges::any_of(a->symbols, [&](Symbol symbol) { return mentions(as_expr(b), symbol); });
}

/// Adding up the terms' ranges forgets that they move together: it gives no sign to `x - min(x, 9)` or
/// `x - 4 * (x // 4)`. So open up the newest such atom, and let the terms cancel.
Interval opened_range(Expr expr, int& fuel) {
  const std::vector<Term> terms = terms_of(expr);
  const Interval plain = plain_range(terms, expr.offset());
  for (const Term& term : std::views::reverse(terms)) {
    const Node* atom = term.monomial;
    const bool is_choice = atom->kind == Kind::Min || atom->kind == Kind::Max || atom->kind == Kind::Select;
    const bool is_division = atom->kind == Kind::FloorDiv && atom->args[1].is_constant();
    const auto is_related = [&](const Term& other) {
      return other.monomial != atom && share_a_symbol(atom, other.monomial);
    };
    if (!(is_choice || is_division) || std::ranges::none_of(terms, is_related)) continue;
    if (--fuel < 0) break;

    const Expr rest = expr - as_expr(atom) * term.coefficient;
    if (is_division) {
      // c * (x // c) is x less a remainder.
      const int64_t c = atom->args[1].offset();
      const Interval scaled = opened_range(rest * c + atom->args[0] * term.coefficient, fuel) +
                              Interval::point(-term.coefficient) * Interval{0, c - 1};
      return intersect(plain, floor_quotient(scaled + Interval{c - 1, 0}, Interval::point(c)));
    }
    const size_t first = atom->args.size() - 2;
    const Interval a = opened_range(rest + atom->args[first] * term.coefficient, fuel);
    const Interval b = opened_range(rest + atom->args[first + 1] * term.coefficient, fuel);
    if (atom->kind == Kind::Select) return intersect(plain, hull(a, b));
    if ((atom->kind == Kind::Min) == (term.coefficient > 0)) {
      return intersect(plain, {std::min(a.lo, b.lo), std::min(a.hi, b.hi)});
    }
    return intersect(plain, {std::max(a.lo, b.lo), std::max(a.hi, b.hi)});
  }
  return plain;
}

/// The range of `branch` where `condition` holds, if the condition bounds something inside it.
Interval range_given(Expr branch, Cond condition) {
  if (branch.is_constant() || !condition.node() || condition.node()->kind != Kind::NonNegative) return branch.bounds();
  const Expr bounded = condition.node()->args[0];
  const Expr flipped = -bounded;
  std::unordered_map<const Node*, Interval> refined{
      {bounded.node(), intersect(tight_range_of(bounded.node()), {-Wide{bounded.offset()}, Interval::kInfinity})},
      {flipped.node(), intersect(tight_range_of(flipped.node()), {-Interval::kInfinity, -Wide{flipped.offset()}})}};
  int depth = 0;
  const std::function<Interval(const Node*)> range_of = [&](const Node* node) {
    if (const auto found = refined.find(node); found != refined.end()) return found->second;
    if (node->kind == Kind::Symbol || depth >= kMaxRefinedDepth) return tight_range_of(node);
    ++depth;
    const Interval range = intersect(tight_range_of(node), combine_ranges(*node, range_of));
    --depth;
    return refined[node] = range.is_empty() ? tight_range_of(node) : range;
  };
  const Interval range = range_of(branch.node()) + Interval::point(branch.offset());
  return range.is_empty() ? branch.bounds() : range;
}

}  // namespace

Interval combine_ranges(const Node& node, const std::function<Interval(const Node*)>& range_of) {
  const auto arg = [&](size_t i) {
    const Interval constant = Interval::point(node.args[i].offset());
    return node.args[i].is_constant() ? constant : range_of(node.args[i].node()) + constant;
  };
  const auto fold = [&](auto combine) {
    Interval result = arg(0);
    for (size_t i = 1; i < node.args.size(); ++i) result = combine(result, arg(i));
    return result;
  };
  switch (node.kind) {
    case Kind::Symbol: return node.range;
    case Kind::Sum: {
      Interval sum = Interval::point(0);
      for (const Term& term : node.terms) sum = sum + Interval::point(term.coefficient) * range_of(term.monomial);
      return sum;
    }
    case Kind::Product: return fold(std::multiplies<>());
    case Kind::FloorDiv: return floor_quotient(arg(0), arg(1));
    case Kind::Mod: return floor_remainder(arg(0), arg(1));
    case Kind::Min:
    case Kind::All:
      return fold([](Interval a, Interval b) { return Interval{std::min(a.lo, b.lo), std::min(a.hi, b.hi)}; });
    case Kind::Max:
    case Kind::Any:
      return fold([](Interval a, Interval b) { return Interval{std::max(a.lo, b.lo), std::max(a.hi, b.hi)}; });
    case Kind::Select: return arg(0).is_point() ? arg(arg(0).lo ? 1 : 2) : hull(arg(1), arg(2));
    case Kind::Rounded: {
      std::vector<Interval> leaves(node.args.size());
      for (size_t i = 0; i < leaves.size(); ++i) leaves[i] = arg(i);
      return recipe_range(node.recipe, leaves);
    }
    case Kind::Lookup: return node.entries->over(arg(0));
    case Kind::Zero: return truth_range(!arg(0).within(Interval::point(0)), arg(0).contains(0));
    case Kind::NonZero: return truth_range(arg(0).contains(0), !arg(0).within(Interval::point(0)));
    case Kind::NonNegative: return truth_range(arg(0).lo < 0, arg(0).hi >= 0);
  }
  return {};
}

Interval initial_range(const Node& node) {
  if (is_condition(node)) return {0, 1};
  if (node.kind == Kind::Sum) return plain_range(node.terms, 0);
  if (node.kind == Kind::Select) {
    const Cond condition = as_cond(node.args[0]);
    return hull(range_given(node.args[1], condition), range_given(node.args[2], !condition));
  }
  Interval range = combine_ranges(node, tight_range_of);
  // max(a, b) is at least their mean, which gives abs(x) its sign.
  if (node.kind == Kind::Max && (node.args[0] + node.args[1]).is(0)) range.lo = std::max<Wide>(range.lo, 0);
  return range;
}

Interval Expr::bounds() const {
  if (!node_) return Interval::point(offset_);
  if (!node_->range_is_tightened) {
    node_->range_is_tightened = true;
    node_->tight_range = node_->range;
    if (node_->terms.size() > 1) {
      try {
        int fuel = kExpansions;
        node_->tight_range = opened_range(as_expr(node_), fuel);
      } catch (const Overflow&) {
        node_->tight_range = node_->range;
      }
    }
  }
  return offset_ == 0 ? node_->tight_range : node_->tight_range + Interval::point(offset_);
}

std::optional<int64_t> Expr::known() const {
  if (!node_) return offset_;
  const Interval range = bounds();
  if (!range.is_point() || !range.within({INT64_MIN, INT64_MAX})) return std::nullopt;
  return static_cast<int64_t>(range.lo);
}

}  // namespace shapeproof
