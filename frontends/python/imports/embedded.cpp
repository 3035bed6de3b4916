#include "sources.h"

namespace shapeproof::python {

const std::map<std::string_view, std::string_view>& embedded_files() {
  using std::literals::operator""sv;
  static const std::map<std::string_view, std::string_view> files{
#include "python_files.inc"
  };
  return files;
}

}  // namespace shapeproof::python
