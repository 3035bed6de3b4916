#pragma once

#include "../report/report.h"
#include "../verdict/analysis.h"

namespace shapeproof {

/// A window on the sizes, around a place where `passes` changes. Nothing if no dim matters, or no size works.
std::optional<SizeMap> size_map_of(Analysis& analysis, Cond passes);

}  // namespace shapeproof
