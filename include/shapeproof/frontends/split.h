#pragma once

#include <string_view>
#include <vector>

namespace shapeproof {

/// As Python's `text.split(separator)`: there is at least one part, and parts may be empty.
template <class Part = std::string_view>
std::vector<Part> split(std::string_view text, char separator) {
  std::vector<Part> parts;
  for (size_t end = 0; (end = text.find(separator)) != std::string_view::npos; text.remove_prefix(end + 1))
    parts.emplace_back(text.substr(0, end));
  parts.emplace_back(text);
  return parts;
}

}  // namespace shapeproof
