#pragma once

#include <cstring>
#include <string>
#include <vector>

#include "shapeproof/ir/program.h"

namespace shapeproof::python {

/// Text, in which symbolic integers may stand, as after `f"{batch} rows"`.
struct Text {
  struct Hole {
    size_t offset;
    Expr value;
  };

  std::string bytes{};
  std::vector<Hole> holes{};

  Text& operator+=(const Text& more);
  ir::Message message() const;
  /// The memory that it takes, in bytes.
  size_t footprint() const { return bytes.size() + holes.size() * sizeof(Hole); }
};

/// Takes linear time, unlike std::string::find.
inline size_t find_text(std::string_view text, std::string_view part) {
  const void* found = memmem(text.data(), text.size(), part.data(), part.size());
  return found ? static_cast<const char*>(found) - text.data() : std::string_view::npos;
}

}  // namespace shapeproof::python
