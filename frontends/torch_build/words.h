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

/// The runs of characters between separators.
inline std::vector<std::string_view> words_of(std::string_view text, std::string_view separators = " \t\n") {
  std::vector<std::string_view> words;
  for (size_t start = 0; (start = text.find_first_not_of(separators, start)) != std::string_view::npos;
       start += words.back().size())
    words.push_back(text.substr(start, text.find_first_of(separators, start) - start));
  return words;
}

inline bool is_among(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, word) != words.end();
}

/// Takes from the front of a text up to the first character that is not one of these.
inline std::string_view take(std::string_view& text, std::string_view characters) {
  const std::string_view taken = text.substr(0, text.find_first_not_of(characters));
  text.remove_prefix(taken.size());
  return taken;
}

/// What comes before the first separator and after it.
inline std::pair<std::string_view, std::string_view> halves_of(std::string_view text, char separator) {
  const size_t at = std::min(text.find(separator), text.size());
  return {text.substr(0, at), text.substr(std::min(at + 1, text.size()))};
}

/// A number of up to six digits, and nothing else.
inline std::optional<int> number_in(std::string_view text) {
  int value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  const bool is_whole = error == std::errc() && end == text.data() + text.size() && value >= 0 && text.size() <= 6;
  return is_whole ? std::optional(value) : std::nullopt;
}

}  // namespace shapeproof::torch_build
