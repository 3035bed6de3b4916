#include "toml.h"

#include <fmt/format.h>

#include "../words.h"
#include "shapeproof/frontends/text.h"
#include "shapeproof/ir/program.h"

namespace shapeproof::torch_build {
namespace {

/// toml++ has undefined behaviour on many letters beyond ASCII. Only strings and comments may hold any, and a
/// requirement has none, so they are handed over as `%C3%A9`.
std::string in_ascii(std::string_view text) {
  std::string ascii;
  for (const unsigned char byte : text)
    ascii += byte < 0x80 ? std::string(1, static_cast<char>(byte)) : fmt::format("%{:X}", byte);
  return ascii;
}

}  // namespace

toml::table parse_toml(std::string_view text, size_t first_line) {
  // toml++ limits nested brackets, but recurses without a limit into the tables of a dotted key.
  constexpr ptrdiff_t kMaxDots = 20'000;
  if (std::ranges::count(text, '.') > kMaxDots)
    throw ir::InputError("it has over 20,000 dots, and may nest too deeply");
  try {
    return toml::parse(in_ascii(text));
  } catch (const toml::parse_error& error) {
    const size_t line = error.source().begin.line;
    const bool is_escape = contains(error.description(), "'%'") && !contains(config::line_of(text, line), "%");
    throw ir::InputError(
        fmt::format("line {}: {}", first_line - 1 + line,
                    is_escape ? "only a string or a comment may hold a character beyond ASCII, such as a curly quote"
                              : error.description()));
  }
}

std::vector<View> children(View view) {
  std::vector<View> found;
  if (const toml::array* array = view.as_array()) {
    for (const toml::node& item : *array) found.emplace_back(item);
  }
  for (const auto& entry : entries_of(view)) found.push_back(entry.second);
  return found;
}

std::vector<std::pair<std::string, View>> entries_of(View view) {
  std::vector<std::pair<std::string, View>> found;
  if (const toml::table* table = view.as_table()) {
    for (const auto& [key, value] : *table) found.emplace_back(key.str(), View(value));
  }
  return found;
}

}  // namespace shapeproof::torch_build
