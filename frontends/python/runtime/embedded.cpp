#include <map>

#include "sources.h"

namespace shapeproof::python {

std::optional<std::string_view> embedded_file(std::string_view path) {
  using std::literals::operator""sv;
  static const std::map<std::string_view, std::string_view> files{
#include "python_files.inc"
  };
  const auto found = files.find(path);
  return found != files.end() ? std::optional(found->second) : std::nullopt;
}

}  // namespace shapeproof::python
