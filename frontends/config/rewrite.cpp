#include "shapeproof/frontends/rewrite.h"

#include <algorithm>
#include <ranges>
#include <span>

#include "builder.h"
#include "extents.h"
#include "scalar.h"

namespace shapeproof::config {
namespace {

using Items = std::span<const NodePtr>;

bool needs_no_quotes(const std::string& text) {
  const auto is_safe = [](unsigned char c) { return std::isalnum(c) || c == '_' || c == '.' || c == '/' || c == '-'; };
  return !text.empty() && text[0] != '-' && std::ranges::all_of(text, is_safe) &&
         yaml_scalar(text).kind == Kind::String;
}

/// On one line, as a person would write it in that file.
std::string spelled(const Node& node, const File& file) {
  if (node.kind == Kind::String && !has_json_name(file.path) && needs_no_quotes(node.text)) return node.text;
  if (!is_container(node)) return to_json(node).value_or("");
  std::string inside;
  const auto add = [&](const std::string& part) { inside += (inside.empty() ? "" : ", ") + part; };
  for (const NodePtr& item : node.items) add(spelled(*item, file));
  for (const auto& [key, value] : node.entries) add(spelled(*key, file) + ": " + spelled(*value, file));
  return node.kind == Kind::List ? "[" + inside + "]" : "{" + inside + "}";
}

std::string spelled_as_block(const Node& item, const std::string& indent, const File& file) {
  std::string lines;
  for (const auto& [key, value] : item.entries)
    lines +=
        (lines.empty() ? indent + "- " : "\n" + indent + "  ") + spelled(*key, file) + ": " + spelled(*value, file);
  return lines.empty() ? indent + "- " + spelled(item, file) : lines;
}

/// What goes between neighbours in brackets, to match one of them.
std::string separator_like(std::string_view text, size_t offset) {
  const std::string_view before = text.substr(line_start(text, offset), offset - line_start(text, offset));
  return trim(before).empty() ? ",\n" + std::string(before) : ", ";
}

Stretch stretch_of(const Node& item) { return block_item(item).value_or(flow_item(item)); }

/// Of the items from `first` up to `last`, which are not all of them.
TextEdit removal(Items items, size_t first, size_t last) {
  if (first == 0) return {stretch_of(*items[0]).begin, stretch_of(*items[last]).begin, ""};
  return {stretch_of(*items[first - 1]).end, stretch_of(*items[last - 1]).end, ""};
}

TextEdit insertion(Items items, size_t position, Items added, const File& file) {
  const Node& neighbour = *items[position > 0 ? position - 1 : 0];
  const bool is_block = block_item(neighbour).has_value();
  const auto [begin, end] = stretch_of(neighbour);
  const std::string written = file.text.substr(begin, end - begin);
  const std::string separator = is_block ? "\n" : separator_like(file.text, begin);
  TextEdit edit{position > 0 ? end : begin, position > 0 ? end : begin, ""};
  for (const NodePtr& item : added) {
    std::string text = written;
    if (!same_value(*item, neighbour))
      text = is_block ? spelled_as_block(*item, written.substr(0, written.find('-')), file) : spelled(*item, file);
    edit.text += position > 0 ? separator + text : text + separator;
  }
  return edit;
}

std::optional<FileEdit> change(const Node& old, const Node& wanted) {
  const std::shared_ptr<const File>& file = old.span.file;
  if (!file) return std::nullopt;
  if (!is_container(old)) return FileEdit{file, {offset_of(old.span), token_end(old), spelled(wanted, *file)}};
  const bool is_all_here = std::ranges::all_of(old.items, [&](const NodePtr& item) { return item->span.file == file; });
  if (old.items.empty() || wanted.items.empty() || !is_all_here) return std::nullopt;

  const auto is_same = [](const NodePtr& a, const NodePtr& b) { return same_value(*a, *b); };
  Items removed = old.items;
  Items added = wanted.items;
  size_t first = 0;
  for (; !removed.empty() && !added.empty() && is_same(removed.front(), added.front()); ++first) {
    removed = removed.subspan(1);
    added = added.subspan(1);
  }
  while (!removed.empty() && !added.empty() && is_same(removed.back(), added.back())) {
    removed = removed.first(removed.size() - 1);
    added = added.first(added.size() - 1);
  }
  if (removed.empty()) return FileEdit{file, insertion(old.items, first, added, *file)};
  if (added.empty()) return FileEdit{file, removal(old.items, first, first + removed.size())};
  return removed.size() == 1 && added.size() == 1 ? change(*removed[0], *added[0]) : std::nullopt;
}

/// The new entry goes first, which takes no knowledge of where the last one ends.
std::optional<FileEdit> add_entry(const Node& map, const std::string& name, const Node& value) {
  const std::shared_ptr<const File>& file = map.span.file;
  const auto first =
      std::ranges::find(map.entries, file, [](const Node::Entry& entry) { return entry.key->span.file; });
  if (!file || first == map.entries.end()) return std::nullopt;
  const size_t offset = offset_of(first->key->span);
  const std::string_view before = trim(std::string_view(file->text).substr(0, offset));
  const bool is_flow = has_json_name(file->path) || before.ends_with('{');
  const std::string separator =
      is_flow ? separator_like(file->text, offset) : "\n" + std::string(first->key->span.column - 1, ' ');
  return FileEdit{file, {offset, offset, spelled(string_node(name), *file) + ": " + spelled(value, *file) + separator}};
}

}  // namespace

std::optional<FileEdit> plan_edit(const NodePtr& root, const std::string& key, const NodePtr& old,
                                  const std::string& json) {
  Reading reading;
  const NodePtr wanted = parse_json({json}, reading);
  std::optional<FileEdit> planned;
  const size_t dot = key.rfind('.');
  if (old) {
    planned = change(*old, *wanted);
  } else if (const NodePtr map = dot == std::string::npos ? root : find(root, key.substr(0, dot))) {
    planned = add_entry(*map, key.substr(dot + 1), *wanted);
  }
  // An item that is an alias is written elsewhere, and out of order.
  return planned && planned->edit.begin <= planned->edit.end ? planned : std::nullopt;
}

std::vector<std::string> differing_keys(const Node& before, const Node& after, const std::string& key) {
  if (same_value(before, after)) return {};
  if (!is_container(before) || before.items.size() != after.items.size() ||
      before.entries.size() != after.entries.size())
    return {key};
  std::vector<std::string> keys;
  const auto compare = [&](const NodePtr& old, const NodePtr& current, const std::string& name) {
    std::ranges::move(differing_keys(*old, *current, join_keys(key, name)), std::back_inserter(keys));
  };
  for (size_t i = 0; i < before.items.size(); ++i) compare(before.items[i], after.items[i], std::to_string(i));
  for (size_t i = 0; i < before.entries.size(); ++i)
    compare(before.entries[i].value, after.entries[i].value, to_text(*before.entries[i].key));
  return keys;
}

size_t end_column(const Node& node) {
  const size_t begin = offset_of(node.span);
  const std::string_view token = std::string_view(node.span.file->text).substr(begin, token_end(node) - begin);
  return node.span.column + count_code_points(token.substr(0, token.find('\n')));
}

}  // namespace shapeproof::config
