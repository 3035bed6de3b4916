// An explanation as one page that loads nothing. It can be read without its script.
#pragma once

#include "report.h"

namespace shapeproof {

std::string to_html(const Explanation& explanation);

}  // namespace shapeproof
