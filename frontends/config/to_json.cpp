#include <cmath>
#include <nlohmann/json.hpp>

#include "shapeproof/frontends/config.h"

namespace shapeproof::config {
namespace {

using Json = nlohmann::ordered_json;

bool convert(const Node& node, Json& json) {
  switch (node.kind) {
    case Node::Kind::Null: return true;
    case Node::Kind::Bool: json = node.integer != 0; return true;
    case Node::Kind::Integer: json = node.integer; return true;
    case Node::Kind::Float: json = node.real; return std::isfinite(node.real);
    case Node::Kind::String: json = node.text; return true;
    case Node::Kind::List:
      json = Json::array();
      return std::ranges::all_of(node.items, [&](const NodePtr& item) { return convert(*item, json[json.size()]); });
    case Node::Kind::Map:
      json = Json::object();
      return !node.rest && std::ranges::all_of(node.entries, [&](const Node::Entry& entry) {
        return entry.key->kind == Node::Kind::String && convert(*entry.value, json[entry.key->text]);
      });
    case Node::Kind::Unknown: break;
  }
  return false;
}

}  // namespace

std::optional<std::string> to_json(const Node& node) {
  Json json;
  return convert(node, json) ? std::optional(json.dump(-1, ' ', false, Json::error_handler_t::replace)) : std::nullopt;
}

}  // namespace shapeproof::config
