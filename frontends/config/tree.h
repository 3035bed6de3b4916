// Making nodes within the limits, and finding one's way among them.
#pragma once

#include <optional>
#include <unordered_map>

#include "shapeproof/frontends/config.h"
#include "shapeproof/frontends/split.h"
#include "shapeproof/ir/program.h"

namespace shapeproof::config {

using Kind = Node::Kind;

constexpr size_t kMaxDepth = 100;

/// "line 3: cause", or the cause alone for a value that is in no file.
ir::InputError error_at(const Span& span, const std::string& cause);

Span span_in(const std::shared_ptr<const File>& file, size_t offset);

/// Counts what one stage of loading has made, so that it stops as soon as the result is bound to be too large.
class Budget {
 public:
  void spend(const Extent& extent);

 private:
  Extent spent_;
};

/// Counts one level of recursion for as long as it lives.
class Descent {
 public:
  explicit Descent(size_t& depth) : depth_(++depth) {}
  Descent(const Descent&) = delete;
  Descent& operator=(const Descent&) = delete;
  ~Descent() { --depth_; }

 private:
  size_t& depth_;
};

/// Measures a finished node and shares it. Throws ir::InputError if it is beyond the limits.
NodePtr seal(Node node);

inline Node string_node(std::string text) { return {.kind = Kind::String, .text = std::move(text)}; }
inline Node unknown_node(std::string reason) { return {.kind = Kind::Unknown, .text = std::move(reason)}; }

/// Gives a node the key and the span of another.
NodePtr seal_at(const Node& place, Node node);

/// A copy of a whole value as if it were written where `place` is.
NodePtr relocate(const Node& value, const Node& place);

/// An empty map that stands in for a node, and is open to other keys if that node is Unknown.
Node map_in_place_of(const NodePtr& node);

inline bool is_container(const Node& node) { return node.kind == Kind::List || node.kind == Kind::Map; }
inline bool is_mandatory(const Node& node) { return node.kind == Kind::String && node.text == "???"; }
inline bool is_interpolation(const Node& node) {
  return node.kind == Kind::String && node.text.find("${") != std::string::npos;
}

std::string join_keys(std::string_view parent, std::string_view child);
/// `a[0].b` is `a.0.b`.
std::string without_brackets(std::string_view key);
std::string_view trim(std::string_view text);
std::optional<int64_t> to_index(std::string_view text);

/// The first step of a dotted key into a list or a map.
struct Step {
  std::optional<size_t> position;        ///< Among the items or entries, if it is there.
  std::string_view name;                 ///< Has dots only if an entry's key does.
  std::optional<std::string_view> rest;  ///< What is left of the key.
};
Step first_step(const Node& node, std::string_view key);

/// The positions of a map's keys, which are the same if Python holds them equal: 1, 1.0 and true are one key.
class KeyIndex {
 public:
  KeyIndex() = default;
  explicit KeyIndex(const std::vector<Node::Entry>& entries);

  std::optional<size_t> find(const Node& key) const;
  /// Sets an entry as a Python dict does: a key that is there keeps its position.
  void assign(std::vector<Node::Entry>& entries, Node::Entry entry);

 private:
  std::unordered_map<std::string, size_t> positions_;
};

}  // namespace shapeproof::config
