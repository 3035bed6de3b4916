// Python's strings are sequences of code points. Ours hold UTF-8.
#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

namespace shapeproof::python {

inline bool is_continuation(char byte) { return (static_cast<unsigned char>(byte) & 0xC0U) == 0x80; }

inline std::vector<std::string_view> characters_of(std::string_view text) {
  std::vector<std::string_view> characters;
  characters.reserve(text.size());
  for (size_t start = 0, end = 1; start < text.size(); start = end++) {
    while (end < text.size() && is_continuation(text[end])) ++end;
    characters.push_back(text.substr(start, end - start));
  }
  return characters;
}

inline std::string encoded(char32_t point) {
  if (point < 0x80) return {static_cast<char>(point)};
  std::string bytes;
  char32_t room = 0x3F;
  for (; point > room; point >>= 6U, room >>= 1U)
    bytes.insert(bytes.begin(), static_cast<char>(0x80U | (point & 0x3FU)));
  return static_cast<char>((~room << 1U) | point) + bytes;
}

inline char32_t decoded(std::string_view character) {
  char32_t point =
      static_cast<unsigned char>(character[0]) & (character.size() == 1 ? 0xFFU : 0x7FU >> character.size());
  for (const char byte : character.substr(1)) point = point << 6U | (static_cast<unsigned char>(byte) & 0x3FU);
  return point;
}

inline bool is_ascii(std::string_view text) {
  return std::ranges::all_of(text, [](unsigned char byte) { return byte < 0x80; });
}

inline bool is_utf8(std::string_view text) {
  return is_ascii(text) || std::ranges::all_of(characters_of(text), [](std::string_view character) {
           return character.size() <= 4 && encoded(decoded(character)) == character;
         });
}

}  // namespace shapeproof::python
