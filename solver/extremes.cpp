// Eliminates position symbols: exactly where an expression is monotonic in them, else by bounding its parts.
#include "shapeproof/solver/extremes.h"

#include <algorithm>
#include <numeric>

#include "node.h"

namespace shapeproof {
namespace {

constexpr int kMaxVisits = 2000;

/// Which ways an expression can move as a symbol grows.
struct Trend {
  bool rises = false;
  bool falls = false;

  Trend operator|(Trend other) const { return {rises || other.rises, falls || other.falls}; }
  Trend times(Interval factor) const {
    return {(rises && factor.hi > 0) || (falls && factor.lo < 0), (falls && factor.hi > 0) || (rises && factor.lo < 0)};
  }
};

class Eliminator {
 public:
  explicit Eliminator(const Substitution& last) : last_(last) {}

  std::optional<Extremes> bound(Expr expr) {
    Substitution lowest;
    Substitution highest;
    for (const auto& [symbol, end] : last_) {
      if (!mentions(expr, symbol)) continue;
      const Trend direction = trend(expr, symbol);
      if (direction.rises && direction.falls) return bound_parts(expr);
      lowest.emplace(symbol, direction.falls ? end : 0);
      highest.emplace(symbol, direction.falls ? 0 : end);
    }
    return Extremes{substitute(expr, lowest), substitute(expr, highest), true};
  }

 private:
  Trend trend(Expr expr, Symbol symbol) {
    constexpr Trend kEither{true, true};
    if (!mentions(expr, symbol)) return {};
    if (++visits_ > kMaxVisits) return kEither;
    const Node& node = *expr.node();
    Trend result;
    switch (node.kind) {
      case Kind::Symbol: return {.rises = true};
      case Kind::Sum:
        for (const Term& term : node.terms) {
          result = result | trend(as_expr(term.monomial), symbol).times(Interval::point(term.coefficient));
        }
        return result;
      case Kind::Product:
        for (const Expr factor : node.args) {
          result = result | trend(factor, symbol).times(exact_quotient(as_expr(&node), factor).value_or(0).bounds());
        }
        return result;
      case Kind::FloorDiv:
        return mentions(node.args[1], symbol) ? kEither : trend(node.args[0], symbol).times(node.args[1].bounds());
      case Kind::Select:
        if (mentions(node.args[0], symbol)) return kEither;
        return trend(node.args[1], symbol) | trend(node.args[2], symbol);
      case Kind::Min:
      case Kind::Max: return trend(node.args[0], symbol) | trend(node.args[1], symbol);
      default: return kEither;
    }
  }

  /// Combines the bounds of the operands, then clips them to the expression's own interval.
  std::optional<Extremes> bound_parts(Expr expr) {
    const Interval range = expr.bounds();
    std::optional<Extremes> result = ++visits_ > kMaxVisits ? std::nullopt : bound_node(*expr.node());
    const bool is_finite = range.within({-(Wide{1} << 62), Wide{1} << 62});
    if (!result) return is_finite ? std::optional(Extremes{narrow(range.lo), narrow(range.hi)}) : std::nullopt;
    result = sum_extremes(*result, {expr.offset(), expr.offset()});
    if (is_finite) result = {max(result->lo, narrow(range.lo)), min(result->hi, narrow(range.hi))};
    return result;
  }

  std::optional<Extremes> bound_node(const Node& node) {
    if (node.kind == Kind::Rounded || node.kind == Kind::Lookup) return std::nullopt;
    if (node.kind == Kind::Sum) return bound_sum(node);
    std::vector<Extremes> parts;
    for (const Expr arg : std::span(node.args).subspan(node.kind == Kind::Select ? 1 : 0)) {
      const std::optional<Extremes> part = bound(arg);
      if (!part) return std::nullopt;
      parts.push_back(*part);
    }
    const Extremes a = parts[0];
    const Extremes b = parts[1];
    switch (node.kind) {
      case Kind::Product: return std::accumulate(parts.begin() + 1, parts.end(), a, product_extremes);
      case Kind::Min: return Extremes{min(a.lo, b.lo), min(a.hi, b.hi)};
      case Kind::Max: return Extremes{max(a.lo, b.lo), max(a.hi, b.hi)};
      case Kind::Select: return union_extremes(a, b);
      default: break;
    }
    if (node.args[1].bounds().lo <= 0) return std::nullopt;
    if (node.kind == Kind::Mod) return Extremes{0, b.hi - 1};
    if (!b.lo.is(b.hi)) return std::nullopt;
    return Extremes{floor_div(a.lo, b.lo), floor_div(a.hi, b.lo)};
  }

  std::optional<Extremes> bound_sum(const Node& node) {
    Extremes total{0, 0};
    for (const Term& term : node.terms) {
      const std::optional<Extremes> part = bound(as_expr(term.monomial));
      if (!part) return std::nullopt;
      total = sum_extremes(total, product_extremes(*part, {term.coefficient, term.coefficient}));
    }
    return total;
  }

  const Substitution& last_;
  int visits_ = 0;
};

bool stays_attained(const Extremes& a, const Extremes& b) {
  return a.attained && b.attained && (a.lo.is(a.hi) || b.lo.is(b.hi));
}

}  // namespace

std::optional<Extremes> extremes(Expr expr, const Substitution& last) {
  try {
    return Eliminator(last).bound(expr);
  } catch (const Overflow&) {
    const Interval range = expr.bounds();
    if (!range.within({INT32_MIN, INT32_MAX})) return std::nullopt;
    return Extremes{narrow(range.lo), narrow(range.hi)};
  }
}

Extremes sum_extremes(const Extremes& a, const Extremes& b) { return {a.lo + b.lo, a.hi + b.hi, stays_attained(a, b)}; }

Extremes product_extremes(const Extremes& a, const Extremes& b) {
  const bool attained = stays_attained(a, b);
  if (b.lo.is(b.hi) && b.lo.bounds().lo >= 0) return {a.lo * b.lo, a.hi * b.lo, attained};
  if (b.lo.is(b.hi) && b.lo.bounds().hi <= 0) return {a.hi * b.lo, a.lo * b.lo, attained};
  if (a.lo.bounds().lo >= 0 && b.lo.bounds().lo >= 0) return {a.lo * b.lo, a.hi * b.hi, attained};
  return {min(min(a.lo * b.lo, a.lo * b.hi), min(a.hi * b.lo, a.hi * b.hi)),
          max(max(a.lo * b.lo, a.lo * b.hi), max(a.hi * b.lo, a.hi * b.hi)), attained};
}

Extremes union_extremes(const Extremes& a, const Extremes& b) { return {min(a.lo, b.lo), max(a.hi, b.hi)}; }

std::optional<Expr> largest_satisfying(Cond condition, Symbol symbol) {
  if (!condition.node() || condition.node()->kind != Kind::NonNegative) return std::nullopt;
  const Expr expr = condition.node()->args[0];
  for (const Term& term : terms_of(expr)) {
    if (term.monomial != symbol.node() || term.coefficient > 0) continue;
    const Expr rest = expr - Expr(symbol) * term.coefficient;
    if (!mentions(rest, symbol)) return floor_div(rest, -term.coefficient);
  }
  return std::nullopt;
}

Wide largest_coefficient(Expr expr) {
  Wide largest = 1;
  for (const Node* node : nodes_under(expr)) {
    for (const Term& term : node->terms) largest = std::max({largest, Wide{term.coefficient}, -Wide{term.coefficient}});
  }
  return largest;
}

}  // namespace shapeproof
