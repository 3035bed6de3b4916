#include "extents.h"

#include "shapeproof/frontends/text.h"

namespace shapeproof::config {
namespace {

constexpr size_t kNone = std::string_view::npos;

bool is_one_of(char c, std::string_view choices) { return choices.find(c) != kNone; }

size_t up_to(std::string_view text, std::string_view delimiters, size_t from) {
  return std::min(text.find_first_of(delimiters, from), text.size());
}

size_t after_quoted(std::string_view text, size_t begin) {
  const std::string_view escape = text[begin] == '"' ? "\\" : "''";
  for (size_t i = begin + 1; i < text.size(); ++i) {
    if (text.substr(i).starts_with(escape)) {
      ++i;
    } else if (text[i] == text[begin]) {
      return i + 1;
    }
  }
  return text.size();
}

size_t after_brackets(std::string_view text, size_t begin) {
  int depth = 0;
  char previous = '[';
  for (size_t i = begin; i < text.size(); ++i) {
    const char c = text[i];
    const bool is_comment = (c == '#' || text.substr(i).starts_with("//")) && is_one_of(text[i - 1], " \t\n");
    if (is_comment) i = up_to(text, "\n", i);
    if (is_comment || is_one_of(c, " \t\n")) continue;
    // The quote in `it's` opens nothing.
    if (is_one_of(c, "\"'") && is_one_of(previous, "[{,:")) i = after_quoted(text, i) - 1;
    depth += int{is_one_of(c, "[{")} - int{is_one_of(c, "]}")};
    if (depth == 0) return i + 1;
    previous = c;
  }
  return text.size();
}

}  // namespace

size_t offset_of(const Span& span) { return offset_of(span.file->text, span.line, span.column); }

size_t line_start(std::string_view text, size_t offset) { return text.substr(0, offset).rfind('\n') + 1; }

size_t token_end(const Node& node) {
  const std::string_view text = node.span.file->text;
  const size_t begin = offset_of(node.span);
  const std::string_view rest = text.substr(begin);
  if (rest.empty()) return begin;
  if (is_one_of(rest[0], "\"'")) return after_quoted(text, begin);
  if (node.kind == Kind::String && !node.text.empty() && rest.starts_with(node.text)) return begin + node.text.size();
  if (rest.starts_with("${")) return after_brackets(text, begin + 1);
  if (is_one_of(rest[0], "[{")) return begin + 1;
  return up_to(text, is_container(node) ? " \t\n:" : " \t\n,]}/", begin + 1);
}

std::optional<Stretch> block_item(const Node& item) {
  const std::string_view text = item.span.file->text;
  const size_t begin = line_start(text, offset_of(item.span));
  const size_t indent = text.substr(begin).find_first_not_of(' ');
  if (indent == kNone || !text.substr(begin + indent).starts_with("- ")) return std::nullopt;
  // A list in brackets may itself be an item of a block.
  if (text.substr(begin, offset_of(item.span) - begin).find_first_of("[{") != kNone) return std::nullopt;
  size_t end = up_to(text, "\n", begin);
  for (size_t next = end + 1; next < text.size(); next = up_to(text, "\n", next) + 1) {
    const std::string_view line = text.substr(next, up_to(text, "\n", next) - next);
    const size_t depth = line.find_first_not_of(' ');
    if (depth == kNone) continue;
    if (depth <= indent && line[depth] != '#') break;
    if (depth > indent) end = next + line.size();
  }
  return Stretch{begin, end};
}

Stretch flow_item(const Node& item) {
  const size_t begin = offset_of(item.span);
  return {begin, is_container(item) ? after_brackets(item.span.file->text, begin) : token_end(item)};
}

}  // namespace shapeproof::config
