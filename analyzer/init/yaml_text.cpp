#include "yaml_text.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "shapeproof/frontends/config.h"
#include "shapeproof/ir/program.h"

namespace shapeproof {
namespace {

bool reads_back(const std::string& text) try {
  const config::NodePtr root = config::load_verbatim(Files().with_text("a.yaml", "key: " + text), "a.yaml").root;
  const config::NodePtr value = config::find(root, "key");
  return value && value->kind == config::Node::Kind::String && value->text == text;
} catch (const ir::InputError&) {
  return false;
}

}  // namespace

std::string yaml_text(const std::string& text) {
  const bool is_printable = std::ranges::all_of(text, [](unsigned char letter) { return std::isprint(letter); });
  if (is_printable && reads_back(text)) return text;
  return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

}  // namespace shapeproof
