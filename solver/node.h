// The representation behind Expr and Cond. Private to the solver.
#pragma once

#include <deque>
#include <functional>
#include <set>
#include <unordered_map>
#include <unordered_set>
#include <utility>

#include "lookup_table.h"
#include "shapeproof/solver/expr.h"
#include "shapeproof/solver/real.h"

namespace shapeproof {

enum class Kind : uint8_t {
  Sum,      // of `terms`
  Product,  // of two or more atoms, ordered by id
  // Atoms.
  Symbol,
  FloorDiv,
  Mod,  // only by a symbolic divisor: `x % 4` is held as `x - 4 * (x // 4)`, which cancels better
  Min,
  Max,
  Select,   // condition, then, otherwise
  Rounded,  // a float recipe over `args`, cast to an integer
  Lookup,   // one of `entries`, by its index
  // Conditions, which evaluate to 0 or 1.
  Zero,
  NonZero,
  NonNegative,
  All,
  Any,
};

struct Term {
  int64_t coefficient;
  const Node* monomial;  // an atom or a Product
  bool operator==(const Term&) const = default;
};

struct Node {
  Kind kind = Kind::Symbol;
  std::vector<Expr> args{};
  std::vector<Term> terms{};  // ordered by monomial id
  std::vector<Real::Step> recipe{};
  const LookupTable* entries = nullptr;

  // Set on interning.
  NodeTable* table = nullptr;
  uint32_t id = 0;
  uint8_t roles = 0;
  uint16_t depth = 0;
  Interval range{};
  std::vector<Symbol> symbols{};
  std::string name{};

  // Caches.
  mutable bool range_is_tightened = false;
  mutable Interval tight_range{};
  mutable std::optional<Cond> negation{};
  mutable std::optional<Expr> rational_form{};
};

/// A node of a binary trie, so that a large set shares nearly all of its memory with the one that it grew from.
struct TagSet {
  NodeTable* table;
  uint64_t start;               ///< Of the smallest aligned block of numbers that holds its members.
  uint64_t width;               ///< Of that block: a power of two.
  const TagSet* low = nullptr;  ///< What lies in each half, unless it has just one member.
  const TagSet* high = nullptr;

  // Caches.
  mutable std::vector<uint32_t> members{};
  mutable std::unordered_map<const TagSet*, const TagSet*> unions{};
};

class NodeTable {
 public:
  const Node* add_symbol(std::string name, Role role, Interval range);
  const Node* intern(Node node);
  const TagSet* single_tag(uint32_t number);
  const TagSet* union_of(const TagSet* a, const TagSet* b);
  const LookupTable& intern_table(std::vector<int64_t> entries) { return *tables_.emplace(std::move(entries)).first; }

 private:
  struct Hash {
    size_t operator()(const Node* node) const;
  };
  struct Equal {
    bool operator()(const Node* a, const Node* b) const;
  };

  std::deque<Node> nodes_;
  std::unordered_set<const Node*, Hash, Equal> index_;
  std::map<uint32_t, TagSet> single_tags_;
  std::deque<TagSet> tag_sets_;
  std::set<LookupTable> tables_;
};

/// The operators themselves. The public ones, in tags.cpp, add the tags.
namespace untagged {
Expr add(Expr a, Expr b);
Expr subtract(Expr a, Expr b);
Expr multiply(Expr a, Expr b);
Expr quotient(Expr a, Expr b);
Expr remainder(Expr a, Expr b);
Expr extreme(Kind kind, Expr a, Expr b);
Expr choice(Cond condition, Expr then, Expr otherwise);
Cond equal(Expr a, Expr b);
Cond at_least(Expr a, Expr b);
Cond opposite(Cond a);
Cond both(Cond a, Cond b);
Cond either(Cond a, Cond b);
Cond junction(Kind kind, std::span<const Cond> conditions);
}  // namespace untagged

/// Interns a node as it stands. At least one argument must be symbolic.
const Node* make_node(Kind kind, std::vector<Expr> args);

inline Expr as_expr(const Node* node) { return {node, 0}; }
inline Expr as_expr(Cond condition) { return {condition.node(), condition.is_true() ? 1 : 0}; }
inline Cond as_cond(Expr truth) { return truth.node() ? Cond(truth.node()) : Cond(truth.offset() != 0); }
inline bool is_condition(const Node& node) { return node.kind >= Kind::Zero; }

/// The terms of an expression, without its constant.
std::vector<Term> terms_of(Expr expr);
/// The atoms of a monomial, with repeats.
std::vector<const Node*> factors_of(const Node* monomial);
/// Sorts and merges the terms.
Expr from_terms(std::vector<Term> terms, int64_t constant);
/// The greatest common divisor of the coefficients, without the constant.
int64_t content_of(std::span<const Term> terms);
/// A fixed order on expressions, for commutative operators.
bool ordered_before(Expr a, Expr b);

/// The range of a node, given a range for each of its operands.
Interval combine_ranges(const Node& node, const std::function<Interval(const Node*)>& range_of);
/// The range that a node is interned with.
Interval initial_range(const Node& node);

/// Rebuilds an expression from the bottom up, simplifying again. `replace` may stand in for any node.
using Replacer = std::function<std::optional<Expr>(const Node*)>;
Expr rewrite(Expr expr, const Replacer& replace);

/// Every node under `root`, operands first.
std::vector<const Node*> nodes_under(Expr root);

Expr looked_up(const LookupTable& table, Expr index);

/// Float recipes.
Expr rounded(std::vector<Real::Step> recipe, std::vector<Expr> leaves);
double run_recipe(std::span<const Real::Step> recipe, std::span<const Wide> leaves);
int64_t cast_to_integer(double value);
Interval recipe_range(std::span<const Real::Step> recipe, std::span<const Interval> leaves);

}  // namespace shapeproof
