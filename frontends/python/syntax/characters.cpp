#include "characters.h"

#include <utf8proc.h>

#include <array>
#include <span>

#include "unicode.h"

namespace shapeproof::python {

std::string_view category_of(char32_t point) { return utf8proc_category_string(static_cast<int32_t>(point)); }

bool is_whitespace(char32_t point) {
  if (point < 0x80) return (point >= '\t' && point <= '\r') || (point >= 0x1C && point <= ' ');
  return point == 0x85 || category_of(point).starts_with('Z');
}

bool is_printable(char32_t point) {
  if (point < 0x80) return point >= ' ' && point <= '~';
  return !category_of(point).starts_with('C') && !category_of(point).starts_with('Z');
}

std::optional<std::string> in_case(char32_t point, Case wanted) {
  constexpr char32_t kDottedI = 0x130;
  constexpr char32_t kSigma = 0x3A3;  // which has another form at the end of a word
  const auto letter = static_cast<int32_t>(point);
  if (wanted == Case::Lower && point == kSigma) return std::nullopt;
  if (wanted == Case::Lower && point != kDottedI) return encoded(utf8proc_tolower(letter));

  // The letters that become several, as ß becomes SS, are those that fold to several.
  std::array<int32_t, 4> room{};
  const std::span folded(room.data(),
                         utf8proc_decompose_char(letter, room.data(), room.size(), UTF8PROC_CASEFOLD, nullptr));
  if ((wanted == Case::Upper || wanted == Case::Title) && (folded.size() == 1 || category_of(point) == "Lu"))
    return encoded(wanted == Case::Upper ? utf8proc_toupper(letter) : utf8proc_totitle(letter));
  if (wanted == Case::Title) return std::nullopt;
  std::string text;
  for (const int32_t part : folded) text += encoded(wanted == Case::Upper ? utf8proc_toupper(part) : part);
  return text;
}

}  // namespace shapeproof::python
