// Text files as people save them, and places in them.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace shapeproof::config {

/// UTF-8 with LF line ends, whether it was saved with a BOM, CRLF or as UTF-16. Throws ir::InputError.
std::string decode_text(std::string_view bytes);

enum class Encoding : uint8_t { Utf8, MarkedUtf8, Utf16 };

/// As the byte order mark tells it.
Encoding encoding_of(std::string_view bytes);

/// Where text stops being UTF-8, or npos.
size_t first_invalid_byte(std::string_view text);

/// From an encoding that a file declares, by iconv's name for it. Throws ir::InputError.
std::string to_utf8(std::string_view bytes, const std::string& encoding);

/// A change to decoded text.
struct TextEdit {
  size_t begin;
  size_t end;
  std::string text;

  std::string applied_to(std::string_view whole) const { return std::string(whole).replace(begin, end - begin, text); }
};

/// The file's bytes after an edit, with their encoding and line ends kept. Throws ir::InputError.
std::string edit_encoded(std::string_view bytes, const TextEdit& edit);

/// Lines and columns count from 1, and columns in code points. What lies beyond the end is clamped to it.
std::string_view line_of(std::string_view text, size_t line);
size_t offset_of(std::string_view text, size_t line, size_t column);
size_t count_code_points(std::string_view text);

}  // namespace shapeproof::config
