// The page's map of working sizes.
#pragma once

#include "markup.h"
#include "report.h"

namespace shapeproof {

/// A cell links to its diagnostic as `#finding-N`, counting from 1.
Markup map_section(const SizeMap& map, const std::vector<Diagnostic>& diagnostics);

}  // namespace shapeproof
