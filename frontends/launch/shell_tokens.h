#pragma once

#include "shell_syntax.h"

namespace shapeproof::launch {

/// A word, or else an operator. A line's end is `;`, and a redirection is `>`.
struct Token {
  Spelling word{};
  std::string_view symbol{};
};

/// Throws ir::InputError.
std::vector<Token> shell_tokens(std::string_view text, const Place& start);

}  // namespace shapeproof::launch
