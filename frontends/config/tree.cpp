#include "tree.h"

#include <algorithm>
#include <charconv>
#include <cmath>

namespace shapeproof::config {
namespace {

constexpr size_t kMaxValues = 500'000;
constexpr size_t kMaxBytes = size_t{64} << 20;

void check_limits(const Extent& extent) {
  const std::string expanded = ", with its aliases and references expanded";
  if (extent.values > kMaxValues) throw ir::InputError("it has over 500,000 values" + expanded);
  if (extent.bytes > kMaxBytes) throw ir::InputError("it has over 64 MiB of keys and text" + expanded);
  if (extent.depth > kMaxDepth) throw ir::InputError("it is nested over 100 levels deep" + expanded);
}

std::string identity(const Node& key) {
  if (key.kind == Kind::String) return '"' + key.text;
  if (key.kind == Kind::Bool) return std::to_string(key.integer);
  const bool is_whole = key.kind == Kind::Float && std::abs(key.real) < 0x1p63 && key.real == std::trunc(key.real);
  return is_whole ? std::to_string(static_cast<int64_t>(key.real)) : to_text(key);
}

}  // namespace

ir::InputError error_at(const Span& span, const std::string& cause) {
  ir::InputError error(span.file ? "line " + std::to_string(span.line) + ": " + cause : cause);
  return error;
}

Span span_in(const std::shared_ptr<const File>& file, size_t offset) {
  const std::string_view before = std::string_view(file->text).substr(0, offset);
  return {file, 1 + static_cast<size_t>(std::ranges::count(before, '\n')),
          1 + count_code_points(before.substr(before.rfind('\n') + 1))};
}

void Budget::spend(const Extent& extent) {
  spent_.values += extent.values;
  spent_.bytes += extent.bytes;
  check_limits(spent_);
}

NodePtr seal(Node node) {
  Extent& extent = node.extent;
  extent = {1, node.text.size() + node.key.size() + node.assumption.size(), 0};
  const auto include = [&](const NodePtr& part) {
    extent.values += part->extent.values;
    extent.bytes += part->extent.bytes;
    extent.depth = std::max(extent.depth, part->extent.depth + 1);
  };
  std::ranges::for_each(node.items, include);
  std::ranges::for_each(node.operands, include);
  for (const auto& [key, value] : node.entries) {
    extent.bytes += key->extent.bytes;
    include(value);
  }
  check_limits(extent);
  return std::make_shared<const Node>(std::move(node));
}

NodePtr seal_at(const Node& place, Node node) {
  node.key = place.key;
  node.span = place.span;
  return seal(std::move(node));
}

NodePtr relocate(const Node& value, const Node& place) {
  Node copy = value;
  Budget budget;
  const auto move_under = [&](NodePtr& part, const std::string& name) {
    part = relocate(*part, {.key = join_keys(place.key, name), .span = place.span});
    budget.spend(part->extent);
  };
  for (size_t i = 0; i < copy.items.size(); ++i) move_under(copy.items[i], std::to_string(i));
  for (auto& [key, part] : copy.entries) {
    move_under(part, to_text(*key));
    key = seal_at(*part, *key);
  }
  return seal_at(place, std::move(copy));
}

Node map_in_place_of(const NodePtr& node) {
  return {
      .kind = Kind::Map, .key = node->key, .span = node->span, .rest = node->kind == Kind::Unknown ? node : nullptr};
}

std::string join_keys(std::string_view parent, std::string_view child) {
  return std::string(parent).append(parent.empty() || child.empty() ? "" : ".").append(child);
}

std::string without_brackets(std::string_view key) {
  std::string dotted;
  for (const char c : key) {
    if (c == '[' && !dotted.empty() && !dotted.ends_with('.')) dotted += '.';
    if (c != '[' && c != ']') dotted += c;
  }
  return dotted;
}

std::string_view trim(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(" \t"), text.size()));
  return text.substr(0, text.find_last_not_of(" \t") + 1);
}

std::optional<int64_t> to_index(std::string_view text) {
  int64_t index = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), index);
  return error == std::errc() && end == text.end() ? std::optional(index) : std::nullopt;
}

Step first_step(const Node& node, std::string_view key) {
  const auto step = [&](std::optional<size_t> position, size_t length) {
    return Step{position, key.substr(0, length),
                length < key.size() ? std::optional(key.substr(length + 1)) : std::nullopt};
  };
  Step best = step(std::nullopt, key.find('.'));
  if (const auto index = to_index(best.name); index && node.kind == Kind::List) {
    const int64_t position = *index < 0 ? *index + std::ssize(node.items) : *index;
    if (position >= 0 && position < std::ssize(node.items)) best.position = position;
  }
  for (size_t i = 0; i < node.entries.size(); ++i) {
    const std::string name = to_text(*node.entries[i].key);
    const bool matches = key.starts_with(name) && (key.size() == name.size() || key[name.size()] == '.');
    if (matches && (!best.position || name.size() > best.name.size())) best = step(i, name.size());
  }
  return best;
}

NodePtr find(const NodePtr& root, std::string_view key) {
  if (!root || key.empty() || root->kind == Kind::Unknown) return root;
  const Step step = first_step(*root, key);
  if (!step.position) return root->rest;
  return find(root->kind == Kind::List ? root->items[*step.position] : root->entries[*step.position].value,
              step.rest.value_or(""));
}

KeyIndex::KeyIndex(const std::vector<Node::Entry>& entries) {
  for (size_t i = 0; i < entries.size(); ++i) positions_.emplace(identity(*entries[i].key), i);
}

std::optional<size_t> KeyIndex::find(const Node& key) const {
  const auto found = positions_.find(identity(key));
  return found == positions_.end() ? std::nullopt : std::optional(found->second);
}

void KeyIndex::assign(std::vector<Node::Entry>& entries, Node::Entry entry) {
  const auto [found, is_new] = positions_.try_emplace(identity(*entry.key), entries.size());
  if (is_new) {
    entries.push_back(std::move(entry));
    return;
  }
  // The later key has the span that matters, but Python keeps an earlier 1 when `true` follows.
  Node::Entry& earlier = entries[found->second];
  if (earlier.key->kind == entry.key->kind) earlier.key = entry.key;
  earlier.value = entry.value;
}

bool same_value(const Node& a, const Node& b) {
  const bool is_same_real = a.real == b.real || (std::isnan(a.real) && std::isnan(b.real));
  if (a.kind != b.kind || a.integer != b.integer || !is_same_real || a.text != b.text) return false;
  const KeyIndex index(b.entries);
  const auto is_in_b = [&](const Node::Entry& entry) {
    const std::optional<size_t> position = index.find(*entry.key);
    return position && same_value(*entry.value, *b.entries[*position].value);
  };
  return a.entries.size() == b.entries.size() && std::ranges::all_of(a.entries, is_in_b) &&
         std::ranges::equal(a.items, b.items, [](const NodePtr& x, const NodePtr& y) { return same_value(*x, *y); });
}

}  // namespace shapeproof::config
