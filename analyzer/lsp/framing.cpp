#include "framing.h"

#include <algorithm>
#include <charconv>

namespace shapeproof::lsp {
namespace {

constexpr std::string_view kLengthField = "content-length:";
constexpr std::string_view kHeaderEnd = "\r\n\r\n";
constexpr size_t kMaxHeader = 4096;
constexpr size_t kMaxMessage = size_t{256} << 20;

/// The code unit of a `\uXXXX` there, or 0.
unsigned escaped_unit(std::string_view json, size_t at) {
  unsigned unit = 0;
  if (at + 6 <= json.size() && json.substr(at).starts_with("\\u"))
    std::from_chars(&json[at + 2], &json[at + 2] + 4, unit, 16);
  return unit;
}

}  // namespace

std::optional<std::string> take_message(std::string& input) {
  const auto field = std::ranges::search(input, kLengthField, {}, [](unsigned char c) { return std::tolower(c); });
  if (field.empty()) {
    input.erase(0, input.size() - std::min(input.size(), kLengthField.size()));
    return std::nullopt;
  }
  input.erase(input.begin(), field.begin());
  const size_t header_size = std::string_view(input).substr(0, kMaxHeader).find(kHeaderEnd);
  if (header_size == std::string::npos && input.size() < kMaxHeader) return std::nullopt;

  size_t length = 0;
  const char* digits = input.data() + std::min(input.find_first_not_of(" \t", kLengthField.size()), input.size());
  const auto [end, error] = std::from_chars(digits, input.c_str() + input.size(), length);
  if (header_size == std::string::npos || error != std::errc() || (*end != '\r' && *end != ' ') ||
      length > kMaxMessage) {
    input.erase(0, kLengthField.size());
    return "";
  }
  const size_t start = header_size + kHeaderEnd.size();
  if (input.size() < start + length) return std::nullopt;
  std::string message = input.substr(start, length);
  input.erase(0, start + length);
  return message;
}

std::string framed(const std::string& message) {
  return "Content-Length: " + std::to_string(message.size()) + std::string(kHeaderEnd) + message;
}

std::string without_lone_surrogates(std::string json) {
  for (size_t at = 0; (at = json.find('\\', at)) != std::string::npos; at += 2) {
    const unsigned kind = escaped_unit(json, at) & 0xFC00U;
    if (kind == 0xD800 && (escaped_unit(json, at + 6) & 0xFC00U) == 0xDC00) {
      at += 6;
    } else if (kind == 0xD800 || kind == 0xDC00) {
      json.replace(at + 2, 4, "FFFD");
    }
  }
  return json;
}

}  // namespace shapeproof::lsp
