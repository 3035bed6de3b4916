// A pull request can put a link where its CI job names an input or an output.
#pragma once

#include "options.h"

namespace shapeproof {

/// Throws UsageError if a path to check or to write goes through such a link.
void refuse_planted_links(const Options& options);

}  // namespace shapeproof
