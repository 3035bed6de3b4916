#include "merge.h"

#include <algorithm>
#include <set>
#include <span>

namespace shapeproof::config {
namespace {

/// Hydra merges a file at the root without copying its maps, so what later files set in them is still there when it
/// brings that file in again.
NodePtr as_hydra_holds(const NodePtr& layer, std::span<const NodePtr> earlier, Budget& budget) {
  const auto first = std::ranges::find_if(earlier, [&](const NodePtr& other) {
    return other->key.empty() && other->kind == Kind::Map && other->span.file == layer->span.file;
  });
  if (first == earlier.end()) return layer;
  std::set<std::string> set_since;
  bool may_set_any = false;
  for (const NodePtr& other : std::span(first + 1, earlier.end())) {
    const NodePtr top = under_its_key(other);
    budget.spend({.values = top->entries.size()});
    may_set_any |= top->kind == Kind::Unknown || top->rest;
    for (const Node::Entry& entry : top->entries) set_since.insert(to_text(*entry.key));
  }
  Node held = *layer;
  for (Node::Entry& entry : held.entries) {
    if (entry.value->kind == Kind::Map && (may_set_any || set_since.contains(to_text(*entry.key))))
      entry.value =
          seal_at(*entry.value, unknown_node("`defaults:` bring its file in twice, and change it in between"));
  }
  return seal(std::move(held));
}

class Merger {
 public:
  explicit Merger(std::vector<Quirk>& quirks) : quirks_(quirks) {}

  NodePtr merge_all(const Layers& layers) {
    for (auto layer = layers.begin(); layer != layers.end(); ++layer) {
      layer_ = under_its_key(as_hydra_holds(*layer, {layers.begin(), layer}, budget_));
      base_ = merge(base_, layer_);
    }
    return base_;
  }

 private:
  NodePtr merge(const NodePtr& old, const NodePtr& update) {
    if (is_mandatory(*update)) return old;
    if (!is_container(*update)) return update;
    const NodePtr under = is_interpolation(*old) && update->kind == Kind::Map ? referent(*old) : old;
    if (is_container(*under) && under->kind != update->kind) {
      quirks_.push_back(
          {Quirk::Kind::Clash, update->span, "`defaults:` merges a list with a map, which Hydra refuses"});
      return seal_at(*update, unknown_node(quirks_.back().subject));
    }
    if (update->kind == Kind::List || (under->kind != Kind::Map && under->kind != Kind::Unknown)) return update;

    Node merged = under->kind == Kind::Map ? *under : map_in_place_of(under);
    budget_.spend({.values = merged.entries.size()});
    merged.key = update->key;
    merged.span = update->span;
    KeyIndex index(merged.entries);
    for (const auto& [key, value] : update->entries) {
      const std::optional<size_t> position = index.find(*key);
      const NodePtr earlier = position ? merged.entries[*position].value : merged.rest;
      index.assign(merged.entries, {key, earlier ? merge(earlier, value) : value});
    }
    return seal(std::move(merged));
  }

  /// A map that is laid over `${a.b}` merges with a copy of `a.b` as it stands at that moment.
  NodePtr referent(const Node& reference) {
    budget_.spend({.values = base_->extent.values + layer_->extent.values});
    const std::string& text = reference.text;
    const std::string path = text.substr(2, text.size() - 3);
    const bool is_simple = text.starts_with("${") && text.ends_with('}') && !path.starts_with('.') &&
                           path.find_first_of("${}[]: \t\\") == std::string::npos;
    NodePtr found = is_simple && !find(layer_, path) ? find(base_, path) : nullptr;
    if (found && !is_interpolation(*found)) return found;
    return seal_at(reference, unknown_node("`defaults:` merges a map into this reference"));
  }

  std::vector<Quirk>& quirks_;
  NodePtr base_ = seal({.kind = Kind::Map});
  NodePtr layer_;
  Budget budget_;
};

}  // namespace

NodePtr merge(const Layers& layers, std::vector<Quirk>& quirks) { return Merger(quirks).merge_all(layers); }

NodePtr under_its_key(NodePtr node) {
  if (node->key.empty()) return node;
  for (std::string key = node->key;;) {
    const size_t dot = key.rfind('.');
    const NodePtr name = seal_at(*node, string_node(key.substr(dot + 1)));
    key.erase(dot == std::string::npos ? 0 : dot);
    node = seal({.kind = Kind::Map, .entries = {{name, node}}, .key = key, .span = node->span});
    if (dot == std::string::npos) return node;
  }
}

}  // namespace shapeproof::config
