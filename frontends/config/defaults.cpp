#include "defaults.h"

#include <algorithm>

namespace shapeproof::config {
namespace {

Default read_target(std::string_view text) {
  const size_t at = text.find('@');
  Default entry{.group = std::string(text.substr(0, at))};
  if (at != std::string_view::npos) entry.package = text.substr(at) == "@_here_" ? "" : text.substr(at + 1);
  return entry;
}

Default read_file_entry(const std::string& text) {
  Default entry = read_target(text);
  const size_t slash = entry.group.rfind('/');
  entry.options = {entry.group.substr(slash + 1)};
  entry.group.erase(slash == std::string::npos ? 0 : std::max<size_t>(slash, 1));
  return entry;
}

std::optional<Default> read_entry(const NodePtr& item) {
  if (item->kind == Kind::String) return read_file_entry(item->text);
  // Hydra 1.0 wrote `optional: true` as a second key.
  const bool has_flag = item->entries.size() == 2 && item->entries[1].key->text == "optional";
  if (item->entries.size() != 1 && !has_flag) return std::nullopt;
  const auto& [key, value] = item->entries[0];
  std::optional<std::vector<std::string>> options = read_options(*value);
  if (!options || key->kind != Kind::String) return std::nullopt;
  Default entry = read_group(key->text);
  entry.options = std::move(*options);
  entry.is_optional |= has_flag && item->entries[1].value->integer;
  return entry;
}

}  // namespace

std::optional<std::vector<std::string>> read_options(const Node& value) {
  if (value.kind == Kind::String) return std::vector{value.text};
  if (value.kind != Kind::Null && value.kind != Kind::List) return std::nullopt;
  std::vector<std::string> options;
  for (const NodePtr& item : value.items) {
    if (item->kind != Kind::String) return std::nullopt;
    options.push_back(item->text);
  }
  return options;
}

Default read_group(std::string_view text) {
  const std::vector<std::string> words = split<std::string>(text, ' ');
  Default entry = read_target(words.back());
  entry.is_group = true;
  entry.is_optional = std::find(words.begin(), words.end() - 1, "optional") != words.end() - 1;
  entry.is_override = std::find(words.begin(), words.end() - 1, "override") != words.end() - 1;
  return entry;
}

std::optional<std::vector<Default>> take_defaults(NodePtr& root) {
  const auto found = std::ranges::find(root->entries, "defaults", [](const auto& entry) { return entry.key->text; });
  if (found == root->entries.end() || found->value->kind != Kind::List) return std::nullopt;
  std::vector<Default> defaults;
  NodePtr malformed;
  for (const NodePtr& item : found->value->items) {
    if (std::optional<Default> entry = read_entry(item)) {
      entry->span = item->span;
      defaults.push_back(std::move(*entry));
    } else if (!malformed) {
      malformed = item;
    }
  }
  if (malformed && std::ranges::none_of(defaults, &Default::is_self)) return std::nullopt;
  if (malformed)
    throw error_at(malformed->span, "an entry of `defaults:` is a file, or a group with its options as strings");
  Node rest = *root;
  rest.entries.erase(rest.entries.begin() + (found - root->entries.begin()));
  root = seal(std::move(rest));
  return defaults;
}

std::optional<std::string> package_header(std::string_view text) {
  std::optional<std::string> package;
  while (!text.empty()) {
    std::string_view line = trim(text.substr(0, text.find('\n')));
    text.remove_prefix(std::min(text.find('\n'), text.size() - 1) + 1);
    if (line.empty()) continue;
    // Even an ordinary comment ends the header.
    if (!line.starts_with('#') || !trim(line.substr(1)).starts_with('@')) break;
    line = trim(line.substr(1));
    if (line.starts_with("@package ")) package = trim(line.substr(line.find(' ')));
  }
  return package;
}

}  // namespace shapeproof::config
