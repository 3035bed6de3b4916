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
  /// With the same holes. `append(piece, out)` writes what becomes of the bytes between each two.
  template <class Append>
  Text rewritten(const Append& append) const {
    Text result;
    size_t start = 0;
    for (const Hole& hole : holes) {
      append(std::string_view(bytes).substr(start, hole.offset - start), result.bytes);
      result.holes.push_back({result.bytes.size(), hole.value});
      start = hole.offset;
    }
    append(std::string_view(bytes).substr(start), result.bytes);
    return result;
  }
  /// The memory that it takes, in bytes.
  size_t footprint() const { return bytes.size() + holes.size() * sizeof(Hole); }
};

/// Takes linear time, unlike std::string::find.
inline size_t find_text(std::string_view text, std::string_view part) {
  const void* found = memmem(text.data(), text.size(), part.data(), part.size());
  return found ? static_cast<const char*>(found) - text.data() : std::string_view::npos;
}

/// Takes time in proportion to what follows the match, unlike std::string::rfind.
size_t find_last_text(std::string_view text, std::string_view part);

}  // namespace shapeproof::python
