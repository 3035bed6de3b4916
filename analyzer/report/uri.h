#pragma once

#include <fmt/format.h>

#include <cctype>
#include <string>

namespace shapeproof {

/// A `file:` URI for an absolute path, and a relative reference for any other.
inline std::string path_as_uri(std::string_view path) {
  std::string uri = path.starts_with('/') ? "file://" : "";
  for (const unsigned char byte : path) {
    const bool is_plain =
        std::isalnum(byte) || std::string_view("-._~/").find(static_cast<char>(byte)) != std::string_view::npos;
    uri += is_plain ? std::string(1, static_cast<char>(byte)) : fmt::format("%{:02X}", byte);
  }
  return uri;
}

}  // namespace shapeproof
