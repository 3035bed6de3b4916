// Python's regular expressions in PCRE2's syntax. The two differ in many corners, so every part is spelled anew.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace shapeproof::python {

/// A pattern that Python refuses, in its words.
struct RegexError {
  std::string message;
  std::optional<size_t> position{};
};

struct Regex {
  /// For PCRE2_UTF and PCRE2_ALT_CIRCUMFLEX. It has a callout wherever a match may go back.
  std::string pcre{};
  unsigned flags = 0;
  size_t groups = 0;
  std::vector<std::pair<std::string, size_t>> names{};
  bool ignores_case = false;  ///< In some part.
  bool tells_digits_apart = false;
};

/// The flags are those of `re`. Throws RegexError or ir::Unmodelled.
Regex translate_regex(std::string_view pattern, unsigned flags);

}  // namespace shapeproof::python
