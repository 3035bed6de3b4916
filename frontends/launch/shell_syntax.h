// The part of bash's grammar that scripts which start a job use.
#pragma once

#include "shapeproof/frontends/launch.h"

namespace shapeproof::launch {

/// A part of a word, before it is expanded.
struct Piece {
  enum class Kind : uint8_t { Text, Variable, Output, Arithmetic };

  Kind kind = Kind::Text;
  std::string text{};  ///< The variable's name, or what stands between the brackets.
  bool is_quoted = false;
  std::string index{};      ///< Of an array.
  std::string operation{};  ///< Such as `:-`, which its operand follows.
  std::vector<Piece> operand{};
};

struct Spelling {
  std::vector<Piece> pieces{};
  Place place{};
  std::optional<std::vector<Spelling>> items{};  ///< After `NAME=(`.

  /// Empty if it has a quote or an expansion.
  std::string_view plain() const;
};

struct Statement {
  /// The parts of an `If` are conditions and blocks in turn, and perhaps a last block.
  enum class Kind : uint8_t { Simple, Block, Subshell, Pipeline, And, Or, If, For };

  Kind kind = Kind::Block;
  std::vector<Spelling> words{};  ///< Of a `For`: its variable, and then the values.
  std::vector<Statement> parts{};
};

/// Throws ir::InputError, also for what is bash and is not followed, such as `while`.
Statement parse_shell(std::string_view text, const Place& start);

/// Of the name that a text starts with.
size_t length_of_name(std::string_view text);

[[noreturn]] void refuse_at(const Place& place, const std::string& cause);

}  // namespace shapeproof::launch
