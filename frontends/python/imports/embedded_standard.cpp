// Apart from embedded.cpp, so that editing a model does not compile this table again.
#include "sources.h"

namespace shapeproof::python {

const std::map<std::string_view, std::string_view>& standard_files() {
  using std::literals::operator""sv;
  static const std::map<std::string_view, std::string_view> files{
#include "standard_files.inc"
  };
  return files;
}

}  // namespace shapeproof::python
