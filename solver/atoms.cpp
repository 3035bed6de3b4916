// The operators that a polynomial cannot express. Each simplifies as far as it can before it makes an atom.
#include <algorithm>
#include <numeric>

#include "node.h"

namespace shapeproof {
namespace {

bool is_division_by_constant(const Node* node) { return node->kind == Kind::FloorDiv && node->args[1].is_constant(); }

/// `a // divisor`, where no coefficient of `a` reaches the divisor and its constant is in [0, divisor).
Expr divide_reduced(Expr a, int64_t divisor) {
  if (a.is_constant()) return 0;
  std::vector<Term> terms = terms_of(a);

  if (const int64_t common = std::gcd(content_of(terms), divisor); common > 1) {
    for (Term& term : terms) term.coefficient /= common;
    return floor_div(from_terms(std::move(terms), a.offset() / common), divisor / common);
  }
  // One sign for both roundings: -x // c is -((x + c - 1) // c).
  if (terms[0].coefficient < 0) return -floor_div(-a + (divisor - 1), divisor);

  // A chain of strides is one division: (x // m + k) // c is (x + k * m) // (m * c).
  if (terms.size() == 1 && terms[0].coefficient == 1 && is_division_by_constant(terms[0].monomial)) {
    const std::vector<Expr>& inner = terms[0].monomial->args;
    if (Wide{inner[1].offset()} * divisor < INT32_MAX) {
      return floor_div(inner[0] + inner[1] * a.offset(), inner[1] * divisor);
    }
  }
  // max(x, k) // c is max(x // c, k // c), which lets the chain go on.
  if (const Node* atom = terms[0].monomial;
      terms.size() == 1 && terms[0].coefficient == 1 && atom->kind == Kind::Max && atom->args[1].is_constant()) {
    return max(floor_div(atom->args[0] + a.offset(), divisor), floor_div(atom->args[1] + a.offset(), divisor));
  }
  // A pinned dim keeps its formula, for diagnostics.
  const Interval range = a.bounds();
  const Interval quotient = floor_quotient(range, Interval::point(divisor));
  if (quotient.is_point() && !range.is_point()) return narrow(quotient.lo);
  return as_expr(make_node(Kind::FloorDiv, {a, divisor}));
}

Expr divide_by_constant(Expr a, int64_t divisor) {
  if (divisor == 0) return 0;
  if (divisor < 0) return divide_by_constant(-a, narrow(-Wide{divisor}));
  if (divisor == 1) return a;
  std::vector<Term> whole;
  std::vector<Term> rest;
  for (const Term& term : terms_of(a)) {
    whole.push_back({term.coefficient / divisor, term.monomial});
    rest.push_back({term.coefficient % divisor, term.monomial});
  }
  return from_terms(std::move(whole), narrow(floor_quotient(a.offset(), divisor))) +
         divide_reduced(from_terms(std::move(rest), narrow(floor_remainder(a.offset(), divisor))), divisor);
}

/// Divides out the positive factors that `a` and `b` share, and returns their product.
Expr cancel(Expr& a, Expr& b) {
  std::vector<Expr> candidates;
  for (const Node* atom : factors_of(terms_of(b)[0].monomial)) {
    if (atom->range.lo > 0) candidates.push_back(as_expr(atom));
  }
  if (a.offset() != INT64_MIN && b.offset() != INT64_MIN) {
    candidates.emplace_back(
        std::gcd(std::gcd(content_of(terms_of(a)), a.offset()), std::gcd(content_of(terms_of(b)), b.offset())));
  }
  Expr common = 1;
  for (const Expr factor : candidates) {
    const std::optional<Expr> smaller_a = exact_quotient(a, factor);
    const std::optional<Expr> smaller_b = exact_quotient(b, factor);
    if (!smaller_a || !smaller_b) continue;
    a = *smaller_a;
    b = *smaller_b;
    common = common * factor;
  }
  return common;
}

bool never_exceeds(Expr a, Expr b) {
  // Tried first, because the difference overflows for the "to the end" constants of a slice.
  if (a.bounds().hi <= b.bounds().lo) return true;
  if (a.bounds().lo > b.bounds().hi) return false;
  return (b - a).bounds().lo >= 0;
}

/// Drops a choice inside `branch` that `condition` has already made.
Expr given(Expr branch, Cond condition) {
  if (branch.is_constant() || branch.node()->kind != Kind::Select) return branch;
  const std::vector<Expr>& args = branch.node()->args;
  if (as_cond(args[0]).is(condition)) return args[1] + branch.offset();
  if (as_cond(args[0]).is(!condition)) return args[2] + branch.offset();
  return branch;
}

}  // namespace

Expr untagged::quotient(Expr a, Expr b) {
  if (b.is_constant()) return divide_by_constant(a, b.offset());
  if (!b.bounds().contains(0)) {
    if (const std::optional<Expr> quotient = exact_quotient(a, b)) return *quotient;
  }
  if (a.is(0)) return 0;
  cancel(a, b);
  if (b.is_constant()) return divide_by_constant(a, b.offset());
  return as_expr(make_node(Kind::FloorDiv, {a, b}));
}

Expr untagged::remainder(Expr a, Expr b) {
  if (b.is_constant()) return a - b * floor_div(a, b);
  if (exact_quotient(a, b)) return 0;
  const Expr common = cancel(a, b);
  if (b.is_constant()) return common * floor_mod(a, b);
  return common * as_expr(make_node(Kind::Mod, {a, b}));
}

Expr ceil_div(Expr a, Expr b) {
  if (b.bounds().lo > 0) return floor_div(a + b - 1, b);
  return -floor_div(-a, b);
}

Expr trunc_div(Expr a, Expr b) {
  const Cond same_sign = (a >= 0 && b >= 0) || (a <= 0 && b <= 0);
  if (same_sign.is_true()) return floor_div(a, b);
  return select(same_sign, floor_div(a, b), ceil_div(a, b));
}

Expr untagged::extreme(Kind kind, Expr a, Expr b) {
  if (ordered_before(b, a)) std::swap(a, b);
  if (never_exceeds(a, b)) return kind == Kind::Min ? a : b;
  if (never_exceeds(b, a)) return kind == Kind::Min ? b : a;
  // min(min(x, 9), 5) is min(x, 5).
  if (b.is_constant() && a.node()->kind == kind && a.node()->args[1].is_constant()) {
    return extreme(kind, a.node()->args[0] + a.offset(), b);
  }
  return as_expr(make_node(kind, {a, b}));
}

Expr abs(Expr a) { return max(a, -a); }

Expr clamp(Expr value, Expr lo, Expr hi) { return min(max(value, lo), hi); }

Expr untagged::choice(Cond condition, Expr then, Expr otherwise) {
  if (!condition.node()) return condition.is_true() ? then : otherwise;
  // NOLINTNEXTLINE(readability-suspicious-call-argument): the arms change places with the negation
  if (condition.node()->kind == Kind::NonZero) return select(!condition, otherwise, then);
  then = given(then, condition);
  otherwise = given(otherwise, !condition);
  if (then.is(otherwise)) return then;
  // `a if a == b else b` is b. Exporters write this for every Expand.
  if (condition.node()->kind == Kind::Zero && (then == otherwise).is(condition)) return otherwise;
  return as_expr(make_node(Kind::Select, {as_expr(condition), then, otherwise}));
}

}  // namespace shapeproof
