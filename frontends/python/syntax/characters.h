// What Python's methods of str ask of Unicode's tables.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace shapeproof::python {

/// Its general category, such as "Lu".
std::string_view category_of(char32_t point);
bool is_whitespace(char32_t point);
bool is_printable(char32_t point);

enum class Case : uint8_t { Lower, Upper, Title, Folded };

/// Nothing where that depends on the letters around it, or on a table that we lack.
std::optional<std::string> in_case(char32_t point, Case wanted);

}  // namespace shapeproof::python
