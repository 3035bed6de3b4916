#include "node.h"

#include <algorithm>
#include <iterator>

namespace shapeproof {
namespace {

// Walks over expressions recurse, so nesting is capped well inside the stack.
constexpr int kMaxDepth = 600;

void absorb(Node& parent, const Node* child) {
  if (!child) return;
  parent.roles |= child->roles;
  parent.depth = std::max<uint16_t>(parent.depth, child->depth + 1);
  std::vector<Symbol> merged;
  std::ranges::set_union(parent.symbols, child->symbols, std::back_inserter(merged), SymbolOrder{});
  parent.symbols = std::move(merged);
}

void collect(const Node* node, std::unordered_set<const Node*>& seen, std::vector<const Node*>& order) {
  if (!node || !seen.insert(node).second) return;
  for (const Expr arg : node->args) collect(arg.node(), seen, order);
  for (const Term& term : node->terms) collect(term.monomial, seen, order);
  order.push_back(node);
}

}  // namespace

size_t NodeTable::Hash::operator()(const Node* node) const {
  auto hash = static_cast<size_t>(node->kind);
  const auto mix = [&](const Node* operand, int64_t number) {
    hash = (hash ^ (operand ? operand->id + 1 : 0)) * 0x9E3779B97F4A7C15ULL;
    hash = ((hash >> 29) ^ hash ^ static_cast<size_t>(number)) * 0xBF58476D1CE4E5B9ULL;
  };
  for (const Expr arg : node->args) mix(arg.node(), arg.offset());
  for (const Term& term : node->terms) mix(term.monomial, term.coefficient);
  return hash;
}

bool NodeTable::Equal::operator()(const Node* a, const Node* b) const {
  return a->kind == b->kind && a->terms == b->terms && a->recipe == b->recipe && a->entries == b->entries &&
         std::ranges::equal(a->args, b->args, &Expr::is);
}

const Node* NodeTable::add_symbol(std::string name, Role role, Interval range) {
  Node& node = nodes_.emplace_back();
  node.table = this;
  node.id = static_cast<uint32_t>(nodes_.size());
  node.roles = static_cast<uint8_t>(role);
  node.range = range;
  node.symbols.emplace_back(&node);
  node.name = std::move(name);
  return &node;
}

const Node* NodeTable::intern(Node node) {
  if (const auto found = index_.find(&node); found != index_.end()) return *found;
  for (const Expr arg : node.args) absorb(node, arg.node());
  for (const Term& term : node.terms) absorb(node, term.monomial);
  if (node.depth > kMaxDepth) throw Overflow();
  node.table = this;
  node.range = initial_range(node);
  Node& stored = nodes_.emplace_back(std::move(node));
  stored.id = static_cast<uint32_t>(nodes_.size());
  index_.insert(&stored);
  return &stored;
}

const Node* make_node(Kind kind, std::vector<Expr> args) {
  NodeTable* table = std::ranges::find_if_not(args, &Expr::is_constant)->node()->table;
  return table->intern({.kind = kind, .args = std::move(args)});
}

bool ordered_before(Expr a, Expr b) {
  const auto key = [](Expr e) { return std::pair(e.node() ? e.node()->id : UINT32_MAX, e.offset()); };
  return key(a) < key(b);
}

std::vector<const Node*> nodes_under(Expr root) {
  std::unordered_set<const Node*> seen;
  std::vector<const Node*> order;
  collect(root.node(), seen, order);
  return order;
}

Context::Context() : table_(std::make_unique<NodeTable>()) {}

Context::~Context() = default;

Symbol Context::symbol(std::string name, Role role, int64_t lo, int64_t hi) {
  return Symbol(table_->add_symbol(std::move(name), role, {lo, hi}));
}

const std::string& Symbol::name() const { return node_->name; }
Role Symbol::role() const { return static_cast<Role>(node_->roles); }
int64_t Symbol::lo() const { return static_cast<int64_t>(node_->range.lo); }
int64_t Symbol::hi() const { return static_cast<int64_t>(node_->range.hi); }
bool Symbol::precedes(Symbol other) const { return node_->id < other.node_->id; }

bool Expr::involves(Role role) const { return node_ && (node_->roles & static_cast<uint8_t>(role)) != 0; }

bool Expr::exceeds(size_t nodes) const { return nodes_under(*this).size() > nodes; }

int Expr::depth() const { return node_ ? node_->depth + 1 : 0; }

std::span<const Symbol> symbols_of(Expr expr) {
  if (expr.is_constant()) return {};
  return expr.node()->symbols;
}

std::span<const Symbol> symbols_of(Cond condition) { return symbols_of(as_expr(condition)); }

bool mentions(Expr expr, Symbol symbol) { return std::ranges::binary_search(symbols_of(expr), symbol, SymbolOrder{}); }

bool mentions(Cond condition, Symbol symbol) { return mentions(as_expr(condition), symbol); }

}  // namespace shapeproof
