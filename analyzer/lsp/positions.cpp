#include "positions.h"

#include <algorithm>
#include <charconv>

#include "../report/uri.h"

namespace shapeproof::lsp {
namespace {

constexpr std::string_view kScheme = "file:";

bool is_continuation(unsigned char byte) { return (byte & 0xC0U) == 0x80; }

size_t units_of(unsigned char byte, Encoding encoding) {
  if (encoding == Encoding::Utf8) return 1;
  if (is_continuation(byte)) return 0;
  return encoding == Encoding::Utf16 && byte >= 0xF0 ? 2 : 1;
}

}  // namespace

size_t count_units(std::string_view text, Encoding encoding) {
  size_t units = 0;
  for (const char byte : text) units += units_of(byte, encoding);
  return units;
}

size_t offset_at(std::string_view text, double line, double character, Encoding encoding) {
  const auto clamped = [&](double count) {
    return static_cast<size_t>(std::clamp(count, 0.0, static_cast<double>(text.size())));
  };
  size_t offset = 0;
  for (size_t lines = clamped(line); lines > 0; --lines) {
    offset = text.find_first_of("\r\n", offset);
    if (offset == std::string_view::npos) return text.size();
    offset += text.substr(offset).starts_with("\r\n") ? 2 : 1;
  }
  const size_t end = std::min(text.find_first_of("\r\n", offset), text.size());
  for (size_t units = 0; offset < end && (units < clamped(character) || is_continuation(text[offset])); ++offset)
    units += units_of(text[offset], encoding);
  return offset;
}

std::optional<std::filesystem::path> path_of(std::string_view uri) {
  if (!uri.starts_with(kScheme)) return std::nullopt;
  uri.remove_prefix(kScheme.size());
  for (const std::string_view here : {"//localhost/", "///"}) {
    if (uri.starts_with(here)) uri.remove_prefix(here.size() - 1);
  }
  std::string path;
  for (size_t i = 0; i < uri.size(); ++i) {
    uint8_t byte = 0;
    const bool is_escape = uri[i] == '%' && i + 2 < uri.size() &&
                           std::from_chars(&uri[i + 1], &uri[i + 1] + 2, byte, 16).ptr == &uri[i + 1] + 2;
    path += is_escape ? static_cast<char>(byte) : uri[i];
    if (is_escape) i += 2;
  }
  const bool is_local = path.starts_with('/') && !path.starts_with("//") && path.find('\0') == std::string::npos;
  return is_local ? std::optional<std::filesystem::path>(path) : std::nullopt;
}

std::string uri_of(const std::filesystem::path& path) {
  return path_as_uri(std::filesystem::absolute(path).lexically_normal().string());
}

}  // namespace shapeproof::lsp
