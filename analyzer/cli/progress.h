#pragma once

#include "shapeproof/frontends/samples.h"

namespace shapeproof {

/// A scanner that keeps a line on stderr up to date during a long scan, if that is a terminal.
std::shared_ptr<data::Scanner> scanner_with_progress();

}  // namespace shapeproof
