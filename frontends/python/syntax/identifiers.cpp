#include "identifiers.h"

#include <fmt/format.h>
#include <utf8proc.h>

#include <memory>

#include "errors.h"
#include "unicode.h"

namespace shapeproof::python {
namespace {

/// By the general categories, and Unicode's lists Other_ID_Start and Other_ID_Continue.
bool may_stand_in_identifier(char32_t point, bool is_first) {
  constexpr std::u32string_view kOtherStart = U"_\u1885\u1886\u2118\u212E";
  constexpr std::u32string_view kOtherContinue =
      U"\u00B7\u0387\u1369\u136A\u136B\u136C\u136D\u136E\u136F\u1370\u1371\u19DA";
  const std::string_view category = utf8proc_category_string(static_cast<int32_t>(point));
  if (category.starts_with('L') || category == "Nl" || kOtherStart.find(point) != std::string::npos) return true;
  return !is_first && (category == "Mn" || category == "Mc" || category == "Nd" || category == "Pc" ||
                       kOtherContinue.find(point) != std::string::npos);
}

}  // namespace

std::string fault_in_identifier(std::string_view word) {
  if (is_ascii(word)) return "";
  if (!is_utf8(word)) return kNotUtf8;
  for (const std::string_view character : characters_of(word)) {
    if (!may_stand_in_identifier(decoded(character), character.data() == word.data()))
      return fmt::format("the character {} (U+{:04X}) has no meaning in Python", character,
                         static_cast<uint32_t>(decoded(character)));
  }
  return "";
}

std::string normalized(std::string_view identifier) {
  std::string text(identifier);
  if (is_ascii(text)) return text;
  const std::unique_ptr<uint8_t, decltype(&std::free)> composed(
      utf8proc_NFKC(reinterpret_cast<const uint8_t*>(text.c_str())), std::free);
  if (!composed) throw std::bad_alloc();
  return reinterpret_cast<const char*>(composed.get());
}

}  // namespace shapeproof::python
