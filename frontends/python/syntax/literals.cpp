// Numbers, strings and f-strings.
#include <cctype>
#include <charconv>

#include "concrete.h"
#include "unicode.h"

namespace shapeproof::python {
namespace {

/// Takes up to `limit` digits off the front of `text`.
std::optional<char32_t> take_digits(std::string_view& text, size_t limit, int base) {
  const std::string_view digits = text.substr(0, limit);
  uint32_t value = 0;
  const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), value, base);
  const auto count = static_cast<size_t>(end - digits.data());
  text.remove_prefix(count);
  return error == std::errc() && (base == 8 || count == limit) && value <= 0x10FFFF ? std::optional<char32_t>(value)
                                                                                    : std::nullopt;
}

/// Takes what follows a backslash off the front of `text`. Nothing for `\N{...}` and malformed escapes.
std::optional<std::string> take_escape(std::string_view& text) {
  constexpr std::string_view kLetters = "\\'\"abfnrtv";
  constexpr std::string_view kMeanings = "\\'\"\a\b\f\n\r\t\v";
  const char letter = text.empty() ? ' ' : text[0];
  const bool is_octal = letter >= '0' && letter <= '7';
  const size_t simple = kLetters.find(letter);
  const size_t hex = std::string_view("xuU").find(letter);
  if (letter == 'N') return std::nullopt;
  if (!is_octal && simple == std::string_view::npos && hex == std::string_view::npos && letter != '\n') return "\\";
  if (!is_octal) text.remove_prefix(1);
  if (letter == '\n') return "";
  if (simple != std::string_view::npos) return std::string(1, kMeanings[simple]);
  const std::optional<char32_t> point = is_octal ? take_digits(text, 3, 8) : take_digits(text, size_t{2} << hex, 16);
  return point ? std::optional(encoded(*point)) : std::nullopt;
}

bool is_utf8(std::string_view text) {
  if (std::ranges::all_of(text, [](unsigned char byte) { return byte < 0x80; })) return true;
  return std::ranges::all_of(characters_of(text), [](std::string_view character) {
    return character.size() <= 4 && encoded(decoded(character)) == character;
  });
}

Node text_node(const Concrete& at, std::string_view text) {
  Node node = at.to(Syntax::String);
  node.text = text;
  return node;
}

Node convert_content(const Concrete& node, bool is_raw, bool is_formatted) {
  std::string result;
  for (std::string_view text = node.text(); !text.empty();) {
    const char letter = text[0];
    text.remove_prefix(is_formatted && (text.starts_with("{{") || text.starts_with("}}")) ? 2 : 1);
    const std::optional<std::string> meaning = letter == '\\' && !is_raw ? take_escape(text) : std::string(1, letter);
    if (!meaning) return node.unsupported("this escape sequence");
    result += *meaning;
  }
  return text_node(node, result);
}

Node convert_interpolation(const Concrete& node) {
  if (node.has_token("="))
    return node.to(Syntax::Formatted, convert_expression(node.field("expression")), text_node(node, "="));
  Node spec = node.to(Syntax::Joined);
  if (const Concrete written = node.field("format_specifier")) {
    std::string_view rest = written.text().substr(1);
    for (const Concrete& inner : written.children()) {
      const auto length = static_cast<size_t>(inner.text().data() - rest.data());
      spec.kids.push_back(text_node(node, rest.substr(0, length)));
      spec.kids.push_back(convert_interpolation(inner));
      rest.remove_prefix(length + inner.text().size());
    }
    spec.kids.push_back(text_node(node, rest));
  }
  Node result = node.to(Syntax::Formatted, convert_expression(node.field("expression")), std::move(spec));
  if (const Concrete conversion = node.field("type_conversion")) result.text = conversion.text();
  return result;
}

}  // namespace

Node convert_string(const Concrete& node) {
  Node whole = node.to(Syntax::Joined);
  for (const Concrete& literal : node.type() == "string" ? std::vector{node} : node.children()) {
    const std::vector<Concrete> parts = literal.children();
    const auto has_prefix = [&](const char* letters) {
      return parts[0].text().find_first_of(letters) != std::string_view::npos;
    };
    if (has_prefix("bBtT")) return node.unsupported("this kind of string");
    if (!is_utf8(literal.text())) return node.unsupported("a string that is not saved as UTF-8");
    for (const Concrete& part : parts) {
      if (part.type() == "interpolation") whole.kids.push_back(convert_interpolation(part));
      if (part.type() == "string_content")
        whole.kids.push_back(convert_content(part, has_prefix("rR"), has_prefix("fF")));
    }
    // The scanner counts the backslashes at the end of a raw string to its closing quote.
    if (const std::string_view end = parts.back().text(); end.starts_with('\\'))
      whole.kids.push_back(text_node(node, end.substr(0, end.rfind('\\') + 1)));
  }
  if (!std::ranges::all_of(whole.kids, [](const Node& part) { return part.kind == Syntax::String; })) return whole;
  Node constant = text_node(node, "");
  for (const Node& part : whole.kids) constant.text += part.text;
  return constant;
}

Node convert_number(const Concrete& node) {
  std::string digits(node.text());
  std::erase(digits, '_');
  const char* end = digits.data() + digits.size();
  Node number = node.to(node.type() == "float" ? Syntax::Float : Syntax::Integer);
  const size_t radix = digits.size() > 2 && digits[0] == '0'
                           ? std::string_view("box").find(static_cast<char>(std::tolower(digits[1])))
                           : 3;
  const char* start = digits.data() + (radix < 3 ? 2 : 0);
  const int base = std::array{2, 8, 16, 10}.at(std::min<size_t>(radix, 3));
  const std::from_chars_result read = number.kind == Syntax::Float ? std::from_chars(start, end, number.real)
                                                                   : std::from_chars(start, end, number.integer, base);
  return read.ec == std::errc() && read.ptr == end ? number
                                                   : node.unsupported("a number that is complex or beyond 64 bits");
}

}  // namespace shapeproof::python
