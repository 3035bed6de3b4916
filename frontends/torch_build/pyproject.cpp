#include <fmt/format.h>

// toml++ asserts what malformed input can make false, as in a header that ends at its `[`, and then reports it
// properly.
#define TOML_ASSERT(condition) static_cast<void>(0)
#include <toml++/toml.h>

#include "readers.h"
#include "requirement.h"
#include "shapeproof/frontends/text.h"
#include "shapeproof/ir/program.h"
#include "words.h"

namespace shapeproof::torch_build {
namespace {

using View = toml::node_view<const toml::node>;

/// The elements of an array, the values of a table, or nothing.
std::vector<View> children(View view) {
  std::vector<View> found;
  if (const toml::array* array = view.as_array()) {
    for (const toml::node& item : *array) found.emplace_back(item);
  } else if (const toml::table* table = view.as_table()) {
    for (const auto& entry : *table) found.emplace_back(entry.second);
  }
  return found;
}

std::string text_of(View view) { return view.value_or(std::string()); }

/// The indexes that uv or Poetry may take torch from: the one named, or else all that are open to any package.
std::vector<std::string> indexes_for(View root, const std::string& name) {
  std::vector<std::string> urls;
  for (const View list :
       {root["tool"]["uv"]["index"], root["tool"]["poetry"]["source"], root["tool"]["pdm"]["source"]}) {
    for (const View index : children(list)) {
      const bool is_open = !index["explicit"].value_or(false) && text_of(index["priority"]) != "explicit";
      if (name.empty() ? is_open : text_of(index["name"]) == name) urls.push_back(text_of(index["url"]));
    }
  }
  for (const View url : children(root["tool"]["uv"]["extra-index-url"])) urls.push_back(text_of(url));
  urls.push_back(text_of(root["tool"]["uv"]["index-url"]));
  return urls;
}

/// Applies a table that says where torch comes from. Anything in it but a version and one index is a doubt.
void apply_origin(Pin& pin, View root, View origin) {
  const auto is_understood = [](const auto& entry) {
    return std::ranges::count(std::array<std::string_view, 5>{"version", "source", "index", "optional", "extras"},
                              entry.first.str()) > 0;
  };
  const toml::table* table = origin.as_table();
  if (origin.is_array() || (table && !std::ranges::all_of(*table, is_understood))) {
    pin.doubt = "where it comes from depends on a marker, a link or a path";
  }
  apply_indexes(pin, indexes_for(root, text_of(origin["index"]) + text_of(origin["source"])));
}

std::vector<Pin> pins_in(View root) {
  std::vector<Pin> pins;
  const View poetry = root["tool"]["poetry"];
  const View uv_origin = root["tool"]["uv"]["sources"]["torch"];
  std::vector<View> lists{root["project"]["dependencies"]};
  for (const View groups : {root["project"]["optional-dependencies"], root["dependency-groups"]}) {
    std::ranges::copy(children(groups), std::back_inserter(lists));
  }
  for (const View list : lists) {
    for (const View requirement : children(list)) {
      std::optional<Pin> pin = parse_requirement(text_of(requirement));
      if (!pin) continue;
      pin->line = requirement.node()->source().begin.line;
      apply_origin(add_pin(pins, std::move(*pin)), root, uv_origin ? uv_origin : poetry["dependencies"]["torch"]);
    }
  }
  // Beside a standard requirement, Poetry's own table only adds to it.
  std::vector<View> entries{pins.empty() ? poetry["dependencies"]["torch"] : View()};
  for (const View group : children(poetry["group"])) entries.push_back(group["dependencies"]["torch"]);
  for (const View entry : entries) {
    if (!entry) continue;
    const std::string specifier = text_of(entry.is_string() ? entry : entry["version"]);
    Pin& pin = add_pin(pins, {"torch " + specifier, entry.node()->source().begin.line});
    add_specifier(pin, lowered(specifier));
    apply_origin(pin, root, entry);
  }
  return pins;
}

/// toml++ has undefined behaviour on many letters beyond ASCII. Only strings and comments may hold any, and a
/// requirement has none, so they are handed over as `%C3%A9`.
std::string in_ascii(const std::string& text) {
  std::string ascii;
  for (const unsigned char byte : text)
    ascii += byte < 0x80 ? std::string(1, static_cast<char>(byte)) : fmt::format("%{:X}", byte);
  return ascii;
}

}  // namespace

std::vector<Pin> pins_in_pyproject(const std::string& text) {
  // toml++ limits nested brackets, but recurses without a limit into the tables of a dotted key.
  constexpr ptrdiff_t kMaxDots = 20'000;
  if (std::ranges::count(text, '.') > kMaxDots)
    throw ir::InputError("it has over 20,000 dots, and may nest too deeply");
  try {
    const toml::table root = toml::parse(in_ascii(text));
    return pins_in(View(root));
  } catch (const toml::parse_error& error) {
    const size_t line = error.source().begin.line;
    const bool is_escape = contains(error.description(), "'%'") && !contains(config::line_of(text, line), "%");
    throw ir::InputError(
        fmt::format("line {}: {}", line,
                    is_escape ? "only a string or a comment may hold a character beyond ASCII, such as a curly quote"
                              : error.description()));
  }
}

}  // namespace shapeproof::torch_build
