#include "override.h"

#include <algorithm>

#include "scalar.h"

namespace shapeproof::config {
namespace {

using Action = Override::Action;

/// Hydra reads `{a:1}` as a map to 1, and YAML as a map from "a:1" to null.
void refuse_tight_colons(const Node& node) {
  for (const NodePtr& item : node.items) refuse_tight_colons(*item);
  for (const auto& [key, value] : node.entries) {
    if (value->kind == Kind::Null && key->text.find(':') != std::string::npos)
      throw ir::InputError("put a space after the colon in '" + key->text + "'");
    refuse_tight_colons(*value);
  }
}

NodePtr parse_value(const std::string& text, const std::string& key, Reading& reading) {
  const Source source{.text = text, .key = key};
  if (is_json(text)) return parse_json(source, reading);
  if (text.find_first_of("[{'\"") == 0) {
    NodePtr value = parse_yaml(source, reading);
    refuse_tight_colons(*value);
    return value;
  }
  if (text.find(',') != std::string::npos && text.find("${") == std::string::npos)
    throw ir::InputError("write a list in brackets, or text with a comma in quotes");
  // Not parsed as a document, in which `*.wav` would be an alias and `#1` a comment.
  return TreeBuilder(source, reading).add(text.empty() ? string_node("") : yaml_scalar(text), {});
}

std::string name_of(const std::string& key) { return key.empty() ? "the config" : "'" + key + "'"; }

/// A copy of the list or map at `key` that can take a change, or a new map if there is nothing yet.
Node changeable(const NodePtr& node, const std::string& key) {
  if (!node) return {.kind = Kind::Map, .key = key};
  if (is_container(*node)) return *node;
  if (node->kind == Kind::Null || node->kind == Kind::Unknown || is_mandatory(*node)) return map_in_place_of(node);
  if (is_interpolation(*node))
    throw ir::InputError(name_of(key) + " is " + node->text + "; set the key that it refers to");
  throw ir::InputError(name_of(key) + " is not a list or a map");
}

NodePtr with_value(const NodePtr& old, const std::string& key, std::string_view path, const NodePtr& value) {
  Node node = changeable(old, key);
  const Step step = first_step(node, path);
  const std::string child_key = join_keys(key, step.name);
  const size_t position = step.position.value_or(node.items.size() + node.entries.size());
  if (!step.position && node.kind == Kind::List) {
    if (to_index(step.name) != std::ssize(node.items))
      throw ir::InputError(name_of(key) + " is a list of " + std::to_string(position) + ", with no item '" +
                           std::string(step.name) + "'");
    node.items.emplace_back();
  } else if (!step.position) {
    node.entries.push_back({seal_at({.key = child_key}, string_node(std::string(step.name))), node.rest});
  }
  NodePtr& slot = node.kind == Kind::List ? node.items[position] : node.entries[position].value;
  slot = step.rest ? with_value(slot, child_key, *step.rest, value) : value;
  return seal(std::move(node));
}

NodePtr without_value(const NodePtr& old, std::string_view path, const NodePtr& expected) {
  // What may not be there is no better known for being deleted.
  if (old->kind == Kind::Unknown) return old;
  const Step step = first_step(*old, path);
  if (!step.position && old->rest) return old;
  if (!step.position) throw ir::InputError("the config has no such key to delete");
  Node node = *old;
  NodePtr& slot = node.kind == Kind::List ? node.items[*step.position] : node.entries[*step.position].value;
  const auto offset = static_cast<ptrdiff_t>(*step.position);
  if (step.rest) {
    slot = without_value(slot, *step.rest, expected);
  } else if (expected && expected->kind != Kind::Null && to_text(*expected) != to_text(*slot)) {
    throw ir::InputError("the key has another value than the one to delete");
  } else if (node.kind == Kind::List) {
    node.items.erase(node.items.begin() + offset);
  } else {
    node.entries.erase(node.entries.begin() + offset);
  }
  return seal(std::move(node));
}

}  // namespace

ir::InputError Override::error(const std::string& cause) const {
  ir::InputError error("the override '" + text + "': " + cause);
  return error;
}

Override parse_override(const std::string& text, Reading& reading) {
  Override change{text};
  const size_t equals = text.find('=');
  std::string_view key = trim(std::string_view(text).substr(0, equals));
  if (key.starts_with("++")) {
    key.remove_prefix(2);
  } else if (key.starts_with('+') || key.starts_with('~')) {
    change.action = key[0] == '+' ? Action::Add : Action::Delete;
    key.remove_prefix(1);
  }
  change.key = without_brackets(key);
  const std::vector<std::string> names = split<std::string>(change.key, '.');
  if (equals == std::string::npos && change.action != Action::Delete) throw change.error("expected KEY=VALUE");
  if (std::ranges::any_of(names, &std::string::empty)) throw change.error("the key, or a part of it, is empty");
  if (names.size() > kMaxDepth) throw change.error("the key has over 100 parts");
  if (equals == std::string::npos) return change;
  change.value_text = trim(std::string_view(text).substr(equals + 1));
  try {
    change.value = parse_value(change.value_text, change.key, reading);
  } catch (const ir::InputError& error) {
    throw change.error(error.what());
  }
  return change;
}

NodePtr apply_override(const NodePtr& root, const Override& change) {
  // Otherwise a mistyped group would quietly become a new key.
  const bool names_group = change.key.find_first_of("/@") < change.key.find('.');
  if (names_group && !first_step(*root, change.key).position)
    throw change.error("`defaults:` has no such group; +GROUP=OPTION adds one that is on disk");
  try {
    return change.action == Action::Delete ? without_value(root, change.key, change.value)
                                           : with_value(root, "", change.key, change.value);
  } catch (const ir::InputError& error) {
    throw change.error(error.what());
  }
}

}  // namespace shapeproof::config
