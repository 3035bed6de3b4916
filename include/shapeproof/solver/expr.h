// Integer expressions and conditions over symbols.
//
// Every expression is an interned polynomial over atoms (symbols, floor divisions, min, max, select), so
// equal sizes usually are the same object and most shape checks never reach a solver. Simplification uses
// the symbols' ranges: an expression means what it says only inside them.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "shapeproof/solver/interval.h"
#include "shapeproof/solver/tags.h"

namespace shapeproof {

struct Node;
class NodeTable;

/// What a symbol stands for, which decides what a failure that involves it means.
enum class Role : uint8_t {
  Dim = 1,     ///< A size that the user chooses. Counterexamples are made of these.
  Index = 2,   ///< A position in a tensor, sequence or loop; stands for each position in turn.
  Opaque = 4,  ///< A value that data decides, or that we do not model. Good for proofs only.
};

/// An integer expression: a constant plus, optionally, an interned node. Cheap to copy.
class Expr {
 public:
  Expr(int64_t constant = 0) : offset_(constant) {}
  Expr(const Node* node, int64_t offset) : node_(node), offset_(offset) {}

  const Node* node() const { return node_; }
  int64_t offset() const { return offset_; }

  /// Identity of normal forms. `==` builds a condition instead.
  bool is(Expr other) const { return node_ == other.node_ && offset_ == other.offset_; }
  bool is_constant() const { return node_ == nullptr; }
  /// The value, if the symbols' ranges leave only one.
  std::optional<int64_t> known() const;
  Interval bounds() const;
  bool involves(Role role) const;
  /// How deeply it nests: a measure of simplicity.
  int depth() const;
  /// Whether it has more distinct subexpressions than this.
  bool exceeds(size_t nodes) const;

  /// Tags have no bearing on identity or meaning.
  Tags tags() const { return tags_; }
  Expr with_tags(Tags tags) const {
    Expr tagged = *this;
    tagged.tags_ = tags;
    return tagged;
  }
  Expr also_from(Tags tags) const { return with_tags(tags_ | tags); }

 private:
  const Node* node_ = nullptr;
  int64_t offset_;
  Tags tags_;
};

/// A condition over expressions. It does not convert to bool: ask a Solver, or use is_true().
class Cond {
 public:
  Cond(bool value = true) : truth_(value ? 1 : 0) {}
  explicit Cond(const Node* node) : truth_(node, 0) {}

  const Node* node() const { return truth_.node(); }
  bool is(Cond other) const { return truth_.is(other.truth_); }
  bool is_true() const { return truth_.is(1); }
  bool is_false() const { return truth_.is(0); }
  bool involves(Role role) const { return truth_.involves(role); }

  Tags tags() const { return truth_.tags(); }
  Cond with_tags(Tags tags) const {
    Cond tagged = *this;
    tagged.truth_ = truth_.with_tags(tags);
    return tagged;
  }

 private:
  Expr truth_;
};

/// A variable with a range. Ordered by creation.
class Symbol {
 public:
  explicit Symbol(const Node* node) : node_(node) {}
  operator Expr() const { return {node_, 0}; }

  const Node* node() const { return node_; }
  const std::string& name() const;
  Role role() const;
  int64_t lo() const;
  int64_t hi() const;

  bool is(Symbol other) const { return node_ == other.node_; }
  bool precedes(Symbol other) const;

 private:
  const Node* node_;
};

struct SymbolOrder {
  bool operator()(Symbol a, Symbol b) const { return a.precedes(b); }
};

using Point = std::map<Symbol, int64_t, SymbolOrder>;
using Substitution = std::map<Symbol, Expr, SymbolOrder>;

/// Owns symbols and expressions. Use one for each analysis, from one thread.
class Context {
 public:
  Context();
  ~Context();
  Context(const Context&) = delete;
  Context& operator=(const Context&) = delete;

  Symbol symbol(std::string name, Role role, int64_t lo, int64_t hi);
  Tags tag(uint32_t number);

 private:
  std::unique_ptr<NodeTable> table_;
};

Expr operator+(Expr a, Expr b);
Expr operator-(Expr a, Expr b);
Expr operator-(Expr a);
Expr operator*(Expr a, Expr b);
/// Python's `//` and `%`. A zero divisor gives 0 and `a`; forbidding it is the caller's job.
Expr floor_div(Expr a, Expr b);
Expr floor_mod(Expr a, Expr b);
Expr ceil_div(Expr a, Expr b);
/// C's division, which rounds toward zero.
Expr trunc_div(Expr a, Expr b);
/// The polynomial `q` with `a = q * b`, if there is one.
std::optional<Expr> exact_quotient(Expr a, Expr b);
Expr min(Expr a, Expr b);
Expr max(Expr a, Expr b);
Expr abs(Expr a);
Expr clamp(Expr value, Expr lo, Expr hi);
Expr select(Cond condition, Expr then, Expr otherwise);
Expr product(std::span<const Expr> factors);

Cond operator==(Expr a, Expr b);
Cond operator!=(Expr a, Expr b);
Cond operator<(Expr a, Expr b);
Cond operator<=(Expr a, Expr b);
Cond operator>(Expr a, Expr b);
Cond operator>=(Expr a, Expr b);
Cond operator!(Cond a);
/// These build a formula, so both operands are always evaluated.
Cond operator&&(Cond a, Cond b);
Cond operator||(Cond a, Cond b);
Cond all_of(std::span<const Cond> conditions);
Cond any_of(std::span<const Cond> conditions);
Cond implies(Cond premise, Cond conclusion);
/// The operands of a conjunction; any other condition is its own single conjunct.
std::vector<Cond> conjuncts(Cond condition);

std::span<const Symbol> symbols_of(Expr expr);
std::span<const Symbol> symbols_of(Cond condition);
bool mentions(Expr expr, Symbol symbol);
bool mentions(Cond condition, Symbol symbol);
/// Whether the dims alone decide a condition.
inline bool is_over_dims(Cond condition) {
  return !condition.involves(Role::Opaque) && !condition.involves(Role::Index);
}

/// Replaces symbols, all at once. A replacement must stay inside its symbol's range.
Expr substitute(Expr expr, const Substitution& replacements);
Cond substitute(Cond condition, const Substitution& replacements);
Cond substitute(Cond condition, const Point& point);

/// A symbol that `point` lacks takes the value in its range that is nearest to 0. May throw Overflow.
Wide evaluate(Expr expr, const Point& point);
bool evaluate(Cond condition, const Point& point);

enum class Names : uint8_t {
  AsWritten,
  /// For Python to evaluate: `_` for any character that a dim's name cannot hold, and no division by zero.
  /// Printing throws Overflow if the formula is too long, or holds a float recipe.
  Identifiers,
};

/// Python syntax, with Python's meaning.
std::string to_string(Expr expr, Names names = Names::AsWritten);
std::string to_string(Cond condition, Names names = Names::AsWritten);
std::string to_string(Wide value);

}  // namespace shapeproof
