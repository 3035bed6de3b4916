// Numbers, strings and f-strings.
#include <algorithm>
#include <cctype>
#include <charconv>

#include "parser.h"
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

/// Takes what follows a backslash off the front of `text`. Nothing if that is malformed.
std::optional<std::string> take_escape(std::string_view& text, bool is_bytes) {
  constexpr std::string_view kLetters = "\\'\"abfnrtv";
  constexpr std::string_view kMeanings = "\\'\"\a\b\f\n\r\t\v";
  const char letter = text.empty() ? ' ' : text[0];
  const bool is_octal = letter >= '0' && letter <= '7';
  const size_t simple = kLetters.find(letter);
  const size_t hex = std::string_view(is_bytes ? "x" : "xuU").find(letter);
  if (letter == 'N' && !is_bytes) return std::nullopt;
  if (!is_octal && simple == std::string_view::npos && hex == std::string_view::npos && letter != '\n') return "\\";
  if (!is_octal) text.remove_prefix(1);
  if (letter == '\n') return "";
  if (simple != std::string_view::npos) return std::string(1, kMeanings[simple]);
  const std::optional<char32_t> point = is_octal ? take_digits(text, 3, 8) : take_digits(text, size_t{2} << hex, 16);
  if (!point) return std::nullopt;
  return is_bytes ? std::string(1, static_cast<char>(*point)) : encoded(*point);
}

Node text_node(const Token& at, std::string text) {
  return with(&Node::text, std::move(text), node_at(at, Syntax::String));
}

Node parse_text(Parser& in, const Token& start) {
  const Token& token = in.take();
  const bool is_bytes = start.has_prefix("bB");
  if (is_bytes && !is_ascii(token.text)) Parser::fail_at(start, "bytes hold a character that is not ASCII");
  if (!is_utf8(token.text)) Parser::fail_at(start, kNotUtf8);
  const bool is_raw = start.has_prefix("rR");
  const bool has_fields = start.has_prefix("fFtT");
  bool names_a_character = false;
  std::string result;
  for (std::string_view text = token.text; !text.empty();) {
    const char letter = text[0];
    text.remove_prefix(has_fields && (text.starts_with("{{") || text.starts_with("}}")) ? 2 : 1);
    if (letter != '\\' || is_raw) {
      result += letter;
    } else if (!is_bytes && text.starts_with("N{") && text.find('}') != std::string_view::npos) {
      names_a_character = true;
      text.remove_prefix(text.find('}') + 1);
    } else if (const std::optional<std::string> meaning = take_escape(text, is_bytes)) {
      result += *meaning;
    } else {
      Parser::fail_at(start, "the string has a malformed escape; to keep its backslashes, put r before it");
    }
  }
  return names_a_character ? in.unsupported(token, "this escape sequence") : text_node(token, std::move(result));
}

void parse_pieces(Parser& in, const Token& start, Node& joined);

void parse_field(Parser& in, const Token& start, Node& joined) {
  const Token& brace = in.take();
  Node field = node_at(brace, Syntax::Formatted, unstarred(parse_value(in)), node_at(brace, Syntax::Joined));
  const bool shows_itself = in.accept("=");
  if (shows_itself) joined.kids.push_back(text_node(brace, {brace.text.end(), in.peek().text.begin()}));
  if (const Token& mark = in.peek(); in.accept("!")) {
    in.expect_name();
    field.text = in.text_since(mark);
    if (field.text != "!r" && field.text != "!s" && field.text != "!a")
      Parser::fail_at(mark, "the conversion in an f-string is !r, !s or !a");
  }
  if (in.accept(":")) {
    parse_pieces(in, start, field.kids[1]);
  } else if (shows_itself && field.text.empty()) {
    field.text = "!r";
  }
  in.expect("}");
  joined.kids.push_back(std::move(field));
}

/// Texts, with a field between each two.
void parse_pieces(Parser& in, const Token& start, Node& joined) {
  for (;; parse_field(in, start, joined)) {
    if (Node text = parse_text(in, start); !text.text.empty()) joined.kids.push_back(std::move(text));
    if (!in.is_at("{")) return;
  }
}

}  // namespace

Node parse_strings(Parser& in) {
  const Token& first = in.peek();
  Node whole = node_at(first, Syntax::Joined);
  while (in.is_at(Token::Kind::StringStart)) {
    const Token& start = in.take();
    if (start.has_prefix("bB") != first.has_prefix("bB") || start.has_prefix("tT") != first.has_prefix("tT"))
      Parser::fail_at(start, "strings of two kinds stand side by side");
    parse_pieces(in, start, whole);
    in.take();
  }
  if (first.has_prefix("tT")) in.needs_version(first, "3.14");
  if (first.has_prefix("tT")) return in.unsupported(first, "this kind of string", whole);
  if (!std::ranges::all_of(whole.kids, [](const Node& part) { return part.kind == Syntax::String; })) return whole;
  Node constant = node_at(first, first.has_prefix("bB") ? Syntax::Bytes : Syntax::String);
  for (const Node& part : whole.kids) constant.text += part.text;
  return constant;
}

Node parse_number(Parser& in) {
  const Token& token = in.take();
  std::string digits(token.text);
  std::erase(digits, '_');
  const char* end = digits.data() + digits.size();
  const size_t radix = digits.size() > 2 && digits[0] == '0'
                           ? std::string_view("box").find(static_cast<char>(std::tolower(digits[1])))
                           : 3;
  const bool is_float = radix > 2 && digits.find_first_of(".eE") != std::string::npos;
  Node number = node_at(token, is_float ? Syntax::Float : Syntax::Integer);
  const char* start = digits.data() + (radix < 3 ? 2 : 0);
  const int base = std::array{2, 8, 16, 10}.at(std::min<size_t>(radix, 3));
  const std::from_chars_result read =
      is_float ? std::from_chars(start, end, number.real) : std::from_chars(start, end, number.integer, base);
  if (read.ptr != end) return in.unsupported(token, "a number that is complex");
  if (read.ec == std::errc()) return number;
  if (is_float) return with(&Node::real, std::strtod(start, nullptr), std::move(number));
  return with(&Node::integer, base, with(&Node::text, {start, end}, node_at(token, Syntax::BigInteger)));
}

}  // namespace shapeproof::python
