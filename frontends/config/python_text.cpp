// Values as Python prints them, which is how OmegaConf puts them into text.
#include <array>
#include <charconv>
#include <cmath>

#include "tree.h"

namespace shapeproof::config {
namespace {

std::string float_text(double value) {
  if (std::isnan(value)) return "nan";
  const bool is_fixed = value == 0 || (std::abs(value) >= 1e-4 && std::abs(value) < 1e16);
  std::array<char, 32> buffer{};
  const auto format = is_fixed ? std::chars_format::fixed : std::chars_format::scientific;
  const std::string text(buffer.begin(), std::to_chars(buffer.begin(), buffer.end(), value, format).ptr);
  return is_fixed && text.find('.') == std::string::npos ? text + ".0" : text;
}

std::string quoted_text(const std::string& text) {
  constexpr std::string_view kHex = "0123456789abcdef";
  const char quote = text.find('\'') != std::string::npos && text.find('"') == std::string::npos ? '"' : '\'';
  std::string result(1, quote);
  for (const char c : text) {
    if (const size_t at = std::string_view("\n\r\t").find(c); at != std::string_view::npos) {
      result += {'\\', "nrt"[at]};
    } else if (static_cast<unsigned char>(c) < ' ' || c == '\x7F') {
      result += {'\\', 'x', kHex[c / 16], kHex[c % 16]};
    } else {
      if (c == quote || c == '\\') result += '\\';
      result += c;
    }
  }
  return result + quote;
}

std::string repr(const Node& node) { return node.kind == Kind::String ? quoted_text(node.text) : to_text(node); }

std::string contents_text(const Node& node) {
  std::string text;
  for (const NodePtr& item : node.items) text.append(text.empty() ? "" : ", ").append(repr(*item));
  for (const auto& [key, value] : node.entries)
    text.append(text.empty() ? "" : ", ").append(repr(*key)).append(": ").append(repr(*value));
  return text;
}

}  // namespace

std::string to_text(const Node& node) {
  switch (node.kind) {
    case Kind::Null: return "None";
    case Kind::Bool: return node.integer ? "True" : "False";
    case Kind::Integer: return std::to_string(node.integer);
    case Kind::Float: return float_text(node.real);
    case Kind::String: return node.text;
    case Kind::List: return '[' + contents_text(node) + ']';
    case Kind::Map: return '{' + contents_text(node) + '}';
    case Kind::Unknown: break;
  }
  return "???";
}

}  // namespace shapeproof::config
