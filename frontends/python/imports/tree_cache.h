// Keeps the syntax trees of installed libraries on the disk, so that each text is parsed once.
#pragma once

#include "../syntax/tree.h"

namespace shapeproof::python {

/// As parse() does, but it skips annotations, which would have modules read that nothing else needs.
Node parse_library(std::string_view text);

}  // namespace shapeproof::python
