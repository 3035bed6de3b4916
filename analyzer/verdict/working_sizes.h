#pragma once

#include "../report/report.h"
#include "analysis.h"

namespace shapeproof {

/// The smallest changes to a failing point that pass, each as the dims that change. Where one dim is enough,
/// these are its nearest values below and above. Looks outside the declared ranges if nothing inside passes.
std::vector<Sizes> nearest_working(Analysis& analysis, const Point& failing);

/// The same, changing only one of the named dims. A pipeline has too many dims to open them all up at once.
std::vector<Sizes> nearest_working(Analysis& analysis, const Point& failing, const std::vector<std::string>& dims);

}  // namespace shapeproof
