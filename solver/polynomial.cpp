// Sums and products in normal form.
#include <algorithm>
#include <numeric>

#include "node.h"

namespace shapeproof {
namespace {

constexpr size_t kMaxTerms = 512;
constexpr size_t kMaxDegree = 32;

bool by_id(const Node* a, const Node* b) { return a->id < b->id; }

/// A null monomial is the constant 1.
const Node* monomial_of(std::vector<const Node*> atoms) {
  if (atoms.size() <= 1) return atoms.empty() ? nullptr : atoms[0];
  if (atoms.size() > kMaxDegree) throw Overflow();
  std::ranges::sort(atoms, by_id);
  std::vector<Expr> args;
  args.reserve(atoms.size());
  for (const Node* atom : atoms) args.push_back(as_expr(atom));
  return make_node(Kind::Product, std::move(args));
}

const Node* product_of(const Node* a, const Node* b) {
  if (!a || !b) return a ? a : b;
  std::vector<const Node*> atoms = factors_of(a);
  std::ranges::copy(factors_of(b), std::back_inserter(atoms));
  return monomial_of(std::move(atoms));
}

std::vector<Term> terms_with_constant(Expr expr) {
  std::vector<Term> terms = terms_of(expr);
  if (expr.offset() != 0) terms.push_back({expr.offset(), nullptr});
  return terms;
}

/// The greatest term in graded lexicographic order, which multiplication preserves.
Term leading_term(Expr expr) {
  return std::ranges::max(terms_with_constant(expr), [](const Term& a, const Term& b) {
    const auto left = factors_of(a.monomial);
    const auto right = factors_of(b.monomial);
    if (left.size() != right.size()) return left.size() < right.size();
    return std::ranges::lexicographical_compare(right, left, by_id);
  });
}

std::optional<Expr> divide_terms(Term a, Term b) {
  const auto have = factors_of(a.monomial);
  const auto need = factors_of(b.monomial);
  if (Wide{a.coefficient} % b.coefficient != 0 || !std::ranges::includes(have, need, by_id)) return std::nullopt;
  std::vector<const Node*> rest;
  std::ranges::set_difference(have, need, std::back_inserter(rest), by_id);
  const Node* monomial = monomial_of(std::move(rest));
  return Expr(monomial, monomial ? 0 : 1) * narrow(Wide{a.coefficient} / b.coefficient);
}

}  // namespace

std::vector<Term> terms_of(Expr expr) {
  if (expr.is_constant()) return {};
  if (expr.node()->kind == Kind::Sum) return expr.node()->terms;
  return {{1, expr.node()}};
}

std::vector<const Node*> factors_of(const Node* monomial) {
  if (!monomial) return {};
  if (monomial->kind != Kind::Product) return {monomial};
  std::vector<const Node*> atoms;
  atoms.reserve(monomial->args.size());
  for (const Expr arg : monomial->args) atoms.push_back(arg.node());
  return atoms;
}

Expr from_terms(std::vector<Term> terms, int64_t constant) {
  std::ranges::sort(terms, by_id, &Term::monomial);
  std::vector<Term> merged;
  for (const Term& term : terms) {
    if (!merged.empty() && merged.back().monomial == term.monomial) {
      merged.back().coefficient = narrow(Wide{merged.back().coefficient} + term.coefficient);
    } else {
      merged.push_back(term);
    }
  }
  std::erase_if(merged, [](const Term& term) { return term.coefficient == 0; });
  if (merged.empty()) return constant;
  // The smallest int64 has no negation, which later steps take for granted.
  const auto is_smallest = [](const Term& term) { return term.coefficient == INT64_MIN; };
  if (merged.size() > kMaxTerms || std::ranges::any_of(merged, is_smallest)) throw Overflow();
  if (merged.size() == 1 && merged[0].coefficient == 1) return {merged[0].monomial, constant};
  NodeTable* table = merged[0].monomial->table;
  return {table->intern({.kind = Kind::Sum, .terms = std::move(merged)}), constant};
}

int64_t content_of(std::span<const Term> terms) {
  int64_t content = 0;
  for (const Term& term : terms) content = std::gcd(content, term.coefficient);
  return content;
}

Expr untagged::add(Expr a, Expr b) {
  const int64_t constant = narrow(Wide{a.offset()} + b.offset());
  if (a.is_constant() || b.is_constant()) return {a.node() ? a.node() : b.node(), constant};
  std::vector<Term> terms = terms_of(a);
  std::ranges::copy(terms_of(b), std::back_inserter(terms));
  return from_terms(std::move(terms), constant);
}

Expr operator-(Expr a) { return a * -1; }

Expr untagged::subtract(Expr a, Expr b) {
  const int64_t constant = narrow(Wide{a.offset()} - b.offset());
  if (a.node() == b.node()) return constant;
  return Expr(a.node(), constant) + -Expr(b.node(), 0);
}

Expr untagged::multiply(Expr a, Expr b) {
  if (a.is(1) || b.is(1)) return a.is(1) ? b : a;
  const int64_t constant = narrow(Wide{a.offset()} * b.offset());
  if (a.is_constant() && b.is_constant()) return constant;
  const std::vector<Term> left = terms_with_constant(a);
  const std::vector<Term> right = terms_with_constant(b);
  if (left.size() * right.size() > 4 * kMaxTerms) throw Overflow();
  std::vector<Term> terms;
  for (const Term& x : left) {
    for (const Term& y : right) {
      if (!x.monomial && !y.monomial) continue;
      terms.push_back({narrow(Wide{x.coefficient} * y.coefficient), product_of(x.monomial, y.monomial)});
    }
  }
  return from_terms(std::move(terms), constant);
}

Expr product(std::span<const Expr> factors) {
  return std::accumulate(factors.begin(), factors.end(), Expr(1), std::multiplies<>());
}

std::optional<Expr> exact_quotient(Expr a, Expr b) {
  if (b.is(0)) return std::nullopt;
  const Term divisor = leading_term(b);
  Expr quotient = 0;
  while (!a.is(0)) {
    const std::optional<Expr> next = divide_terms(leading_term(a), divisor);
    if (!next) return std::nullopt;
    quotient = quotient + *next;
    a = a - *next * b;
  }
  return quotient;
}

}  // namespace shapeproof
