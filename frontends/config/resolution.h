// Replaces `${...}` and `???` with the values that they stand for.
#pragma once

#include <deque>
#include <unordered_set>

#include "shapeproof/frontends/omegaconf.h"
#include "tree.h"

namespace shapeproof::config {

/// The reason is that a reference leads nowhere.
struct Dangling : Unresolvable {
  using Unresolvable::Unresolvable;
};

/// A node at one position in the config. An alias puts a node at several, and `${.x}` differs between them.
struct Place {
  NodePtr node;
  Place* parent = nullptr;
  bool is_computed = false;  ///< Its strings are results, and so are not resolved again.
  bool is_under_init_args = false;

  std::vector<Place*> children{};
  std::unique_ptr<KeyIndex> index{};
  Place* target = nullptr;  ///< Where its own `${...}` leads. A map there may still hold others.
  NodePtr value{};          ///< With nothing left to resolve.
  bool is_following = false;
  bool is_filling = false;
};

/// Thrown to make a value Unknown because one that it needs is. Blame stays with that one.
struct NeedsUnknown {
  NodePtr cause;
};

/// Lazy, as OmegaConf is: `${a.x}` works even while the rest of `a` depends on it.
class Resolution {
 public:
  explicit Resolution(const NodePtr& root) : root_(&places_.emplace_back(root)) {}

  NodePtr result() { return value(*root_); }
  /// Those that result() has followed.
  std::vector<Document::Reference> references() const;

  /// What is at a dotted path, which starts at the root or, with leading dots, beside `from`. Null if nothing is.
  Place* look_up(std::string_view path, Place& from);
  Place& target(Place& place);
  NodePtr value(Place& place);
  Place& evaluate(const Expression& expression, Place& at);
  Place& computed(NodePtr node);

  /// A value that rests on whatever these operands rest on.
  Place& resting_on(Place& place, const std::vector<NodePtr>& operands);
  /// The result of a resolver, or with no resolver of joining text.
  Place& result_of(std::string resolver, const std::vector<NodePtr>& operands, const Node& result, const Place& at);
  /// Python's str() of an operand.
  std::string text_of(const NodePtr& operand) const;
  /// Says that OmegaConf holds references in this list or map, and would print those instead of their values.
  void mark_unprintable(const NodePtr& node) { unprintable_.insert(node); }

 private:
  const std::vector<Place*>& children(Place& place);
  Place* child(Place& place, const std::string& name);
  Place& follow(Place& place);
  NodePtr fill(Place& place);
  Place& evaluate_reference(const Expression& expression, Place& at);
  Place& evaluate_call(const Expression& expression, Place& at);
  Place& evaluate_container(const Expression& expression, Place& at);
  std::string join(const Expression& expression, Place& at, std::vector<NodePtr>& operands);
  Place& as_lightning_reads(Place& result);

  std::deque<Place> places_;
  Place* root_;
  Budget budget_;
  size_t depth_ = 0;
  std::unordered_set<NodePtr> unprintable_;
};

/// `${name:arguments}`, at a place.
struct Call {
  Resolution& resolution;
  Place& at;
  std::string name;
  std::vector<NodePtr> arguments;
};

/// Throws Unresolvable or NeedsUnknown.
Place& run_resolver(const Call& call);

}  // namespace shapeproof::config
