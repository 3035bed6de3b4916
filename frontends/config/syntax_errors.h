// A parser names the token that it could not place. For the usual slips, these name the slip.
#pragma once

#include <string>
#include <string_view>

namespace shapeproof::config {

/// Each gives the parser's own `message` if it knows no better. `offset` is where the parser stopped in `text`.
std::string explain_json_error(const std::string& message, std::string_view text, size_t offset);
std::string explain_yaml_error(const std::string& message, std::string_view text, size_t offset);

}  // namespace shapeproof::config
