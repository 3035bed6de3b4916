#include "scalar.h"

#include <algorithm>
#include <cmath>
#include <regex>

namespace shapeproof::config {
namespace {

// std::regex recurses once for each character.
constexpr size_t kLongestNumber = 400;

bool is_one_of(std::string_view text, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, text) != words.end();
}

bool may_be_number(const std::string& text) {
  return text.find_first_of("+-.0123456789") == 0 &&
         text.find_first_not_of("+-.0123456789_:xabcdefABCDEF") == std::string::npos;
}

Node bool_node(bool value) { return {.kind = Kind::Bool, .integer = value}; }
Node float_node(double value) { return {.kind = Kind::Float, .real = value}; }

/// The digits of a number with no sign or underscores: one group, or several in base 60 (`1:30`).
std::vector<std::string> digit_groups(std::string text) {
  if (text[0] == '+' || text[0] == '-') text.erase(0, 1);
  std::erase(text, '_');
  return split<std::string>(text, ':');
}

Node read_integer(const std::string& text) {
  __extension__ using Wide = __int128;
  constexpr Wide kBeyond = Wide{1} << 64;
  Wide value = 0;
  for (const std::string& group : digit_groups(text)) {
    const bool has_prefix = group.starts_with("0x") || group.starts_with("0b");
    if (has_prefix && group.size() == 2) return unknown_node("'" + text + "' has no digits");
    int base = value == 0 && group.starts_with('0') ? 8 : 10;
    if (has_prefix) base = group[1] == 'x' ? 16 : 2;
    Wide part = 0;
    for (const char digit : group.substr(has_prefix ? 2 : 0))
      part = std::min(kBeyond, part * base + (digit <= '9' ? digit - '0' : std::tolower(digit) - 'a' + 10));
    value = std::min(kBeyond, value * 60 + part);
  }
  if (text[0] == '-') value = -value;
  if (value < INT64_MIN || value > INT64_MAX) return oversized_integer();
  return {.kind = Kind::Integer, .integer = static_cast<int64_t>(value)};
}

Node read_float(const std::string& text) {
  const std::vector<std::string> groups = digit_groups(text);
  double value = 0;
  double weight = 1;
  for (auto group = groups.rbegin(); group != groups.rend(); ++group, weight *= 60)
    value += weight * std::strtod(group->c_str(), nullptr);
  return float_node(text[0] == '-' ? -value : value);
}

Node read_number(const std::string& text, const std::regex& integer, const std::regex& real) {
  if (text.size() > kLongestNumber) return unknown_node("it is too long to be read as a number");
  if (std::regex_match(text, integer)) return read_integer(text);
  return std::regex_match(text, real) ? read_float(text) : string_node(text);
}

}  // namespace

Node oversized_integer() { return unknown_node("the integer does not fit in 64 bits"); }

Node yaml_scalar(const std::string& text) {
  if (is_one_of(text, {"", "~", "null", "Null", "NULL"})) return {};
  if (is_one_of(text, {"true", "True", "TRUE", "yes", "Yes", "YES", "on", "On", "ON"})) return bool_node(true);
  if (is_one_of(text, {"false", "False", "FALSE", "no", "No", "NO", "off", "Off", "OFF"})) return bool_node(false);
  if (is_one_of(text, {".nan", ".NaN", ".NAN"})) return float_node(std::nan(""));
  if (is_one_of(std::string_view(text).substr(text[0] == '+' || text[0] == '-'), {".inf", ".Inf", ".INF"}))
    return float_node(text[0] == '-' ? -HUGE_VAL : HUGE_VAL);
  if (!may_be_number(text)) return string_node(text);

  static const std::regex integer(R"([-+]?(0[0-7_]*|0b[01_]+|0x[\da-fA-F_]+|[1-9][\d_]*(:[0-5]?\d)*))");
  static const std::regex real(
      R"(([-+]?\d[\d_]*\.|\.\d)[\d_]*([eE][-+]\d+)?)"  // YAML wants a dot and a signed exponent,
      R"(|[-+]?\d+(_\d+)*(\.[\d_]*)?[eE][-+]?\d+)"     // OmegaConf neither.
      R"(|[-+]?\d[\d_]*(:[0-5]?\d)+\.[\d_]*)");
  return read_number(text, integer, real);
}

Node pyyaml_scalar(const std::string& text) {
  static const std::regex date(
      R"(\d{4}-(\d\d-\d\d|\d\d?-\d\d?([Tt]|[ \t]+)\d\d?:\d\d:\d\d(\.\d*)?([ \t]*(Z|[-+]\d\d?(:\d\d)?))?))");
  if (text.find('-') == 4 && text.size() <= kLongestNumber && std::regex_match(text, date))
    return unknown_node("a date in YAML is not modelled");
  Node value = yaml_scalar(text);
  const size_t exponent = value.kind == Kind::Float ? text.find_first_of("eE") : std::string::npos;
  if (exponent == std::string::npos) return value;
  const bool is_signed = text[exponent + 1] == '+' || text[exponent + 1] == '-';
  return is_signed && text.find('.') < exponent ? value : string_node(text);
}

Node argument_scalar(const std::string& text) {
  std::string lower = text;
  std::ranges::transform(lower, lower.begin(), [](unsigned char c) { return std::tolower(c); });
  if (lower == "null") return {};
  if (lower == "true" || lower == "false") return bool_node(lower == "true");
  if (is_one_of(lower, {"inf", "+inf", "-inf", "nan", "+nan", "-nan"})) return read_float(lower);
  if (!may_be_number(text)) return string_node(text);

  static const std::string whole = R"((0|[1-9](_?\d)*))";
  static const std::string digits = R"(\d(_?\d)*)";
  static const std::regex integer("[-+]?" + whole);
  static const std::regex real("[-+]?(" + whole + "\\.?|" + whole + "?\\." + digits + ")([eE][-+]?" + digits + ")?");
  return read_number(text, integer, real);
}

}  // namespace shapeproof::config
