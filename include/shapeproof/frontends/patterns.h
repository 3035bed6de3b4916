#pragma once

#include <optional>

#include "shapeproof/frontends/wildcard.h"

namespace shapeproof {

/// Lines in the syntax of `.gitignore`. Paths are relative to the folder that the lines are written for.
class Patterns {
 public:
  static constexpr size_t kMaxSize = size_t{1} << 20;

  /// Throws ir::InputError if the lines come to more than the limit.
  void add(std::string_view line);

  /// Whether the last line that matches this very path takes it in, or leaves it out with `!`. Absent if none matches.
  std::optional<bool> decide(std::string_view path, bool is_folder) const;

  /// Whether the lines take in the path, or any folder above it.
  bool covers(std::string_view path, bool is_folder) const;

 private:
  struct Pattern {
    Wildcard wildcard;
    bool is_negated;
    bool is_for_folders;
    bool is_anchored;  ///< Matched against the whole path, and not just its last name.
  };

  std::vector<Pattern> patterns_;
  size_t size_ = 0;
};

}  // namespace shapeproof
