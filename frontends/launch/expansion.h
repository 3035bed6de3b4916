// From what a shell script spells to the words that a command gets.
#pragma once

#include "shell_syntax.h"

namespace shapeproof::launch {

struct Expanded {
  Word word;
  std::string doubt{};  ///< Why its text is not known.
};

using Fields = std::vector<Expanded>;

/// What a shell keeps between commands. A subshell has a copy.
struct Scope {
  struct Variable {
    Fields items{};  ///< One, unless it is an array.
    bool is_exported = false;
  };

  /// The script's arguments are the array `@`.
  std::map<std::string, Variable> variables{};
  std::filesystem::path folder{};
  std::string doubt{};  ///< Why it may be in another folder, or have other variables.
};

/// Bounds the work on one command and all the scripts that it runs.
class Allowance {
 public:
  /// Throws ir::InputError.
  void spend(size_t bytes);

 private:
  size_t left_ = size_t{32} << 20;
};

/// These throw ir::InputError.
Fields expand(const Spelling& spelling, Scope& scope, Allowance& allowance);
/// As the value of an assignment, which is not split.
Expanded expand_whole(const Spelling& spelling, Scope& scope, Allowance& allowance);

std::optional<int64_t> integer_in(std::string_view text);

}  // namespace shapeproof::launch
