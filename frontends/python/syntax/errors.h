// The two ways in which source is refused: Python would refuse it too, or it is beyond our limits.
#pragma once

#include "shapeproof/ir/program.h"

namespace shapeproof::python {

/// Source that Python does not compile.
struct SyntaxError : ir::InputError {
  SyntaxError(size_t at, const std::string& cause)
      : InputError("line " + std::to_string(at) + ": " + cause), line(at) {}

  size_t line;
};

constexpr const char* kNotUtf8 = "it is not saved as UTF-8, and declares no other encoding";

/// Of brackets and blocks. The parser recurses on them, and may be on the small stack of a generator.
constexpr size_t kMaxNesting = 64;

inline ir::InputError beyond_limit(size_t line, const std::string& limit) {
  return ir::InputError{"line " + std::to_string(line) + ": " + limit};
}

inline ir::InputError nested_too_deeply(size_t line) {
  return beyond_limit(line, "it is nested more than " + std::to_string(kMaxNesting) + " levels deep");
}

}  // namespace shapeproof::python
