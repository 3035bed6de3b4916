#include "shapeproof/frontends/text.h"

#include <iconv.h>

#include <algorithm>

#include "shapeproof/ir/program.h"

namespace shapeproof::config {
namespace {

// Notebooks hold their pictures.
constexpr size_t kMaxSize = size_t{64} << 20;
constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

/// Null for UTF-8.
const char* wide_encoding_of(std::string_view bytes) {
  if (bytes.starts_with("\xFF\xFE")) return "UTF-16LE";
  return bytes.starts_with("\xFE\xFF") ? "UTF-16BE" : nullptr;
}

struct Converted {
  std::string text;
  size_t bytes_left;
};

/// As much as is valid.
Converted convert_start(std::string bytes, const char* from, const char* to) {
  std::string text(bytes.size() * 4, '\0');
  char* in = bytes.data();
  char* out = text.data();
  size_t in_left = bytes.size();
  size_t out_left = text.size();
  iconv_t converter = iconv_open(to, from);
  if (reinterpret_cast<intptr_t>(converter) == -1)
    throw ir::InputError(std::string("its encoding, ") + from + ", is not one that this system can convert");
  iconv(converter, &in, &in_left, &out, &out_left);
  iconv_close(converter);
  text.resize(text.size() - out_left);
  return {std::move(text), in_left};
}

std::string convert(std::string bytes, const char* from, const char* to) {
  Converted result = convert_start(std::move(bytes), from, to);
  if (result.bytes_left != 0) throw ir::InputError(std::string("it starts as ") + from + ", but is not valid " + from);
  return std::move(result.text);
}

/// Keeps the byte order mark and the line ends.
std::string as_utf8(std::string_view bytes) {
  if (bytes.size() > kMaxSize) throw ir::InputError("it is over 64 MiB");
  const char* encoding = wide_encoding_of(bytes);
  return encoding ? convert(std::string(bytes), encoding, "UTF-8") : std::string(bytes);
}

size_t text_start(std::string_view saved) { return saved.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0; }

size_t saved_offset(std::string_view saved, size_t decoded_offset) {
  size_t offset = text_start(saved);
  for (; decoded_offset > 0 && offset < saved.size(); --decoded_offset)
    offset += saved.substr(offset).starts_with("\r\n") ? 2 : 1;
  return offset;
}

bool starts_code_point(char byte) { return (static_cast<unsigned char>(byte) & 0xC0U) != 0x80; }

}  // namespace

std::string decode_text(std::string_view bytes) {
  const std::string saved = as_utf8(bytes);
  if (saved.find('\0') != std::string::npos)
    throw ir::InputError("it is not text, or it is UTF-32, or UTF-16 without a byte order mark");
  std::string text;
  text.reserve(saved.size());
  for (size_t i = text_start(saved); i < saved.size(); ++i) {
    if (saved[i] != '\r' || saved[i + 1] != '\n') text += saved[i] == '\r' ? '\n' : saved[i];
  }
  return text;
}

Encoding encoding_of(std::string_view bytes) {
  if (wide_encoding_of(bytes)) return Encoding::Utf16;
  return bytes.starts_with(kByteOrderMark) ? Encoding::MarkedUtf8 : Encoding::Utf8;
}

size_t first_invalid_byte(std::string_view text) {
  if (std::ranges::all_of(text, [](unsigned char byte) { return byte < 0x80; })) return std::string::npos;
  const size_t left = convert_start(std::string(text), "UTF-8", "UTF-8").bytes_left;
  return left == 0 ? std::string::npos : text.size() - left;
}

std::string to_utf8(std::string_view bytes, const std::string& encoding) {
  return convert(std::string(bytes), encoding.c_str(), "UTF-8");
}

std::string edit_encoded(std::string_view bytes, const TextEdit& edit) {
  const std::string saved = as_utf8(bytes);
  const size_t first_end = saved.find_first_of("\r\n");
  std::string line_end = first_end == std::string::npos ? "\n" : saved.substr(first_end, 2);
  if (line_end != "\r\n") line_end.resize(1);

  TextEdit in_saved{saved_offset(saved, edit.begin), saved_offset(saved, edit.end), ""};
  for (const char c : edit.text) in_saved.text += c == '\n' ? line_end : std::string(1, c);
  const char* encoding = wide_encoding_of(bytes);
  return encoding ? convert(in_saved.applied_to(saved), "UTF-8", encoding) : in_saved.applied_to(saved);
}

std::string_view line_of(std::string_view text, size_t line) {
  for (; line > 1 && text.find('\n') != std::string_view::npos; --line) text.remove_prefix(text.find('\n') + 1);
  return text.substr(0, text.find('\n'));
}

size_t offset_of(std::string_view text, size_t line, size_t column) {
  const std::string_view within = line_of(text, line);
  size_t offset = 0;
  for (size_t seen = 0; offset < within.size(); ++offset) {
    if (starts_code_point(within[offset]) && ++seen >= column) break;
  }
  return within.begin() - text.begin() + offset;
}

size_t count_code_points(std::string_view text) { return std::ranges::count_if(text, starts_code_point); }

}  // namespace shapeproof::config
