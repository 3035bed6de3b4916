#pragma once

#include <string>
#include <string_view>

#include "shapeproof/ir/program.h"

namespace shapeproof {

/// A parsed value can take a hundred times the room of its text, so this comes before parsing. `what` starts the
/// message. Throws ir::InputError.
inline void require_modest_json(std::string_view text, std::string_view what) {
  constexpr size_t kMaxValues = 4'000'000;
  if (text.size() <= kMaxValues) return;
  size_t values = 0;
  bool is_quoted = false;
  for (size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    if (c == '"') is_quoted = !is_quoted;
    if (c == '\\') ++at;
    if (!is_quoted && (c == ',' || c == ':' || c == '[' || c == '{') && ++values > kMaxValues)
      throw ir::InputError(std::string(what) + " has over 4 million keys and values");
  }
}

}  // namespace shapeproof
