#pragma once

#include "lexer.h"

namespace shapeproof::torch_build {

/// Follows the commands of a notebook or a Dockerfile that install Python or its packages, and passes over all others.
struct Shell {
  Plan plan{};
  Variables variables{};
  std::filesystem::path folder{};

  /// As in a shell of its own, its changes of the folder and of variables end with it. `origin` gets paths from
  /// `folder`.
  void run(Reader& reader, const Origin& origin, std::string_view script, size_t first_line,
           bool is_conditional = false);
};

}  // namespace shapeproof::torch_build
