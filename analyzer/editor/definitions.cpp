#include <algorithm>

#include "../diagnostics/locations.h"
#include "context.h"
#include "shapeproof/frontends/text.h"

namespace shapeproof::editor {
namespace {

constexpr size_t kNone = std::string_view::npos;

/// The key in the innermost `${key}` around an offset. Empty if that is a resolver's call, or has others in it.
std::string key_around(std::string_view line, size_t offset) {
  const size_t open = line.rfind("${", offset);
  const size_t close = line.find('}', open);
  if (close == kNone || close < offset) return "";
  const std::string_view inside = line.substr(open + 2, close - open - 2);
  if (inside.find_first_of(":$") != kNone) return "";
  std::string key;
  for (const char c : inside) {
    if (c != ']' && c != ' ') key += c == '[' ? '.' : c;
  }
  return key;
}

/// Each leading dot goes up one level from where the reference is written.
std::string absolute_key(std::string_view key, std::string from) {
  if (!key.starts_with('.')) return std::string(key);
  for (; key.starts_with('.'); key.remove_prefix(1)) from.resize(from.rfind('.') == kNone ? 0 : from.rfind('.'));
  return from.empty() ? std::string(key) : from + "." + std::string(key);
}

void add_referred(std::vector<Location>& found, const config::Document& document, const Cursor& cursor) {
  for (const auto& [written, value] : document.references) {
    if (written->span.line != cursor.line || !is_written_in(*written, cursor.path)) continue;
    const std::string_view line = config::line_of(written->span.file->text, cursor.line);
    const std::string key = key_around(line, config::offset_of(line, 1, cursor.column));
    config::NodePtr target = is_under(cursor, *written) ? value : nullptr;
    if (!key.empty() && cursor.column >= written->span.column)
      target = config::find(document.root, absolute_key(key, written->key));
    const bool leads_away = target && target->span.file && target->key != written->key;
    if (leads_away) found.push_back(location_of(*target));
  }
}

void add_included(std::vector<Location>& found, const config::Document& document, const Cursor& cursor) {
  for (const auto& [entry, path] : document.inclusions) {
    if (entry.file && entry.line == cursor.line && is_same_file(entry.file->path, cursor.path))
      found.push_back({.line = 1, .column = 1, .path = path, .end_column = 1});
  }
}

}  // namespace

std::optional<Location> anchor_of_alias(const Files& files, const Cursor& cursor) {
  constexpr std::string_view kDelimiters = " \t\n,[]{}";
  const std::string text = files.text(cursor.path) + "\n";
  const size_t offset = config::offset_of(text, cursor.line, cursor.column);
  const size_t start = std::string_view(text).substr(0, offset).find_last_of(kDelimiters) + 1;
  if (text[start] != '*') return std::nullopt;
  const std::string anchor = "&" + text.substr(start + 1, text.find_first_of(kDelimiters, start) - start - 1);
  for (size_t at = start; at > 0 && (at = text.rfind(anchor, at - 1)) != kNone;) {
    if (kDelimiters.find(text[at + anchor.size()]) == kNone) continue;
    const std::string_view before = std::string_view(text).substr(0, at);
    Location location = whole_line(files, cursor.path, std::ranges::count(before, '\n') + 1);
    location.column = config::count_code_points(before.substr(before.rfind('\n') + 1)) + 1;
    location.end_column = location.column + config::count_code_points(anchor);
    return location;
  }
  return std::nullopt;
}

std::vector<Location> definitions_at(const Files& files, const Cursor& cursor) {
  std::vector<Location> found;
  const std::vector<config::Document> documents = documents_for(files, cursor.path);
  for (const config::Document& document : documents) {
    add_referred(found, document, cursor);
    add_included(found, document, cursor);
  }
  if (const auto anchor = found.empty() && !documents.empty() ? anchor_of_alias(files, cursor) : std::nullopt)
    found.push_back(*anchor);
  const auto place = [](const Location& at) { return std::tie(at.path, at.line, at.column); };
  std::ranges::sort(found, {}, place);
  found.erase(std::ranges::unique(found, {}, place).begin(), found.end());
  return found;
}

}  // namespace shapeproof::editor
