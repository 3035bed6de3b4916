#pragma once

#include <string_view>

namespace shapeproof::python {

/// For a list of operators in which each has a space on both sides.
inline bool is_named_in(std::string_view names, std::string_view op) {
  for (size_t at = names.find(op); at != std::string_view::npos; at = names.find(op, at + 1)) {
    if (names[at - 1] == ' ' && names[at + op.size()] == ' ') return true;
  }
  return false;
}

}  // namespace shapeproof::python
