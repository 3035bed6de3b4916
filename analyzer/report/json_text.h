#pragma once

#include <nlohmann/json.hpp>

namespace shapeproof {

using Json = nlohmann::ordered_json;

/// Indented ASCII. Bytes that are not UTF-8 become U+FFFD.
inline std::string json_text(const Json& json) {
  return json.dump(2, ' ', true, Json::error_handler_t::replace) + "\n";
}

}  // namespace shapeproof
