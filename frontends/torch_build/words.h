#pragma once

#include <algorithm>
#include <cctype>
#include <charconv>
#include <optional>
#include <ranges>
#include <string>

#include "shapeproof/frontends/split.h"

namespace shapeproof::torch_build {

inline bool contains(std::string_view text, std::string_view part) { return text.find(part) != std::string_view::npos; }

inline std::string_view trimmed(std::string_view text, std::string_view dropped = " \t\n") {
  text.remove_prefix(std::min(text.find_first_not_of(dropped), text.size()));
  return text.substr(0, text.find_last_not_of(dropped) + 1);
}

/// Like split(), for a text that may have too many parts to hold.
inline auto parts_of(std::string_view text, char separator) {
  return std::views::split(text, separator) |
         std::views::transform([](auto part) { return std::string_view(part.begin(), part.end()); });
}

inline std::string lowered(std::string_view text) {
  std::string result(text);
  std::ranges::transform(result, result.begin(), [](unsigned char c) { return std::tolower(c); });
  return result;
}

/// A number of up to six digits, and nothing else.
inline std::optional<int> number_in(std::string_view text) {
  int value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  const bool is_whole = error == std::errc() && end == text.data() + text.size() && value >= 0 && text.size() <= 6;
  return is_whole ? std::optional(value) : std::nullopt;
}

}  // namespace shapeproof::torch_build
