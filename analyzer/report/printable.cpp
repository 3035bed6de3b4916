#include "printable.h"

#include <fmt/format.h>

namespace shapeproof {

// fmt's debug format escapes by Unicode category. Its quotes, and its escapes of `"` and `\`, are undone.
std::string printable(std::string_view text) {
  const std::string escaped = fmt::format("{:?}", text);
  std::string result;
  for (size_t i = 1; i + 1 < escaped.size(); ++i) {
    if (escaped[i] == '\\' && (escaped[i + 1] == '"' || escaped[i + 1] == '\\')) ++i;
    if (escaped[i] == '[' && result.ends_with("##")) {
      result += "\\x5b";
    } else {
      result += escaped[i];
    }
  }
  const size_t start = result.find_first_not_of(' ');
  if (start != std::string::npos && result.compare(start, 2, "::") == 0 && result[start + 2] != ':')
    result.replace(start, 1, "\\x3a");
  return result;
}

std::string shortened(std::string_view text, size_t limit) {
  if (text.size() <= limit) return std::string(text);
  constexpr std::string_view kEllipsis = "...";
  size_t end = limit - kEllipsis.size();
  while (end > 0 && (static_cast<unsigned char>(text[end]) & 0xC0U) == 0x80) --end;
  return std::string(text.substr(0, end)).append(kEllipsis);
}

}  // namespace shapeproof
