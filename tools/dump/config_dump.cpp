// Prints configs as the reader sees them, one line of JSON each, for the tests to compare with Python's readers.
//
//   config_dump [--values] FILE [OVERRIDE | --edit KEY JSON]... [-- FILE ...]...
//
// With --values, only the values are printed, without their keys and spans.
#include <iostream>
#include <nlohmann/json.hpp>
#include <span>

#include "shapeproof/frontends/config.h"
#include "shapeproof/ir/program.h"

namespace {

namespace config = shapeproof::config;
using Json = nlohmann::ordered_json;
using Kind = config::Node::Kind;

Json describe(const config::Node& node, bool has_places) {
  const auto describe_all = [&](const std::vector<config::NodePtr>& nodes) {
    Json list = Json::array();
    for (const config::NodePtr& part : nodes) list.push_back(describe(*part, has_places));
    return list;
  };
  Json json;
  switch (node.kind) {
    case Kind::Null: json["value"] = nullptr; break;
    case Kind::Bool: json["value"] = node.integer != 0; break;
    case Kind::Integer: json["value"] = node.integer; break;
    case Kind::Float: json["float"] = config::to_text(node); break;
    case Kind::String: json["value"] = node.text; break;
    case Kind::Unknown: json["unknown"] = node.text; break;
    case Kind::List: json["items"] = describe_all(node.items); break;
    case Kind::Map: json["entries"] = Json::array(); break;
  }
  for (const auto& [key, value] : node.entries) json["entries"].push_back(describe_all({key, value}));
  if (node.rest) json["rest"] = describe(*node.rest, has_places);
  if (!has_places) return json;
  json["key"] = node.key;
  json["span"] = node.span.file ? Json::array({node.span.file->path, node.span.line, node.span.column}) : Json();
  if (!node.resolver.empty()) json["resolver"] = node.resolver;
  if (!node.operands.empty()) json["operands"] = describe_all(node.operands);
  if (!node.assumption.empty()) json["assumption"] = node.assumption;
  return json;
}

Json dump(std::span<const std::string> arguments, bool has_places) {
  std::vector<std::string> overrides;
  std::vector<config::Edit> edits;
  for (size_t i = 1; i < arguments.size(); ++i) {
    if (arguments[i] == "--edit" && i + 2 < arguments.size()) {
      edits.push_back({arguments[i + 1], arguments[i + 2]});
      i += 2;
    } else {
      overrides.push_back(arguments[i]);
    }
  }
  try {
    // As the analyzer does: it finds a value, and edits the place where that is written.
    for (config::Edit& edit : edits) {
      const config::NodePtr node = config::find(config::load({}, arguments[0], overrides).root, edit.key);
      if (node) edit = {node->key, edit.value, node->span};
    }
    return describe(*config::load({}, arguments[0], overrides, edits).root, has_places);
  } catch (const shapeproof::ir::InputError& error) {
    return {{"error", error.what()}};
  }
}

}  // namespace

int main(int argc, char** argv) try {
  std::vector<std::string> arguments(argv + 1, argv + argc);
  const bool has_places = std::erase(arguments, "--values") == 0;
  int status = 0;
  for (std::span<const std::string> rest = arguments; !rest.empty();) {
    const size_t count = std::find(rest.begin() + 1, rest.end(), "--") - rest.begin();
    const Json json = dump(rest.first(count), has_places);
    if (json.contains("error")) status = 2;
    std::cout << json.dump(-1, ' ', false, Json::error_handler_t::replace) << '\n';
    rest = rest.subspan(std::min(count + 1, rest.size()));
  }
  return status;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
