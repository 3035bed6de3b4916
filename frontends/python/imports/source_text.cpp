#include "source_text.h"

#include <algorithm>

#include "../syntax/errors.h"
#include "shapeproof/frontends/text.h"

namespace shapeproof::python {
namespace {

/// What follows `coding:` or `coding=` in a comment. Empty if nothing does.
std::string_view coding_in(std::string_view comment) {
  constexpr std::string_view kKey = "coding";
  const auto is_in_name = [](unsigned char letter) {
    return std::isalnum(letter) || letter == '-' || letter == '_' || letter == '.';
  };
  for (size_t at = 0; (at = comment.find(kKey)) != std::string_view::npos;) {
    comment.remove_prefix(at + kKey.size());
    if (!comment.starts_with(':') && !comment.starts_with('=')) continue;
    const std::string_view rest = comment.substr(std::min(comment.find_first_not_of(" \t", 1), comment.size()));
    const std::string_view name(rest.begin(), std::ranges::find_if_not(rest, is_in_name));
    if (!name.empty()) return name;
  }
  return "";
}

std::string name_in_iconv(const std::string& name) {
  if (name.starts_with("latin-1")) return "latin1";
  // iconv's own Shift JIS reads a backslash as a yen sign.
  return name == "shift-jis" || name == "sjis" ? "cp932" : name;
}

/// As PEP 263 has it: in the first line, or in the second if the first has no code.
std::string declared_encoding(std::string_view text) {
  for (const size_t number : {1, 2}) {
    std::string_view line = config::line_of(text, number);
    line.remove_prefix(std::min(line.find_first_not_of(" \t\f"), line.size()));
    if (!line.empty() && !line.starts_with('#')) break;
    std::string name(coding_in(line));
    for (char& letter : name) letter = letter == '_' ? '-' : static_cast<char>(std::tolower(letter));
    if (!name.empty()) return name_in_iconv(name);
  }
  return "";
}

}  // namespace

std::string source_text(std::string_view bytes, bool is_script) {
  if (bytes.find('\0') != std::string_view::npos)
    throw SyntaxError(1, "Python takes no null bytes; if the file is UTF-16, save it as UTF-8");
  std::string text = config::decode_text(bytes);
  const std::string encoding = declared_encoding(text);
  // A module that is imported gets away with such bytes in its comments.
  if (const size_t stray = is_script && encoding.empty() ? config::first_invalid_byte(text) : std::string::npos;
      stray != std::string::npos)
    throw SyntaxError(std::ranges::count(std::string_view(text).substr(0, stray), '\n') + 1, kNotUtf8);
  if (encoding.empty() || encoding.starts_with("utf-8") || encoding == "utf8") return text;
  if (config::encoding_of(bytes) == config::Encoding::MarkedUtf8)
    throw SyntaxError(1, "it declares the encoding " + encoding + ", and starts with UTF-8's byte order mark");
  return config::to_utf8(text, encoding);
}

}  // namespace shapeproof::python
