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
  return result;
}

}  // namespace shapeproof
