// Autocast, which converts the floats that some operators get.
#pragma once

#include "overloads.h"

namespace shapeproof::python {

/// The call as its kernel gets it. Nothing if autocast leaves it alone.
std::optional<Match> under_autocast(In in, const Match& match);

}  // namespace shapeproof::python
