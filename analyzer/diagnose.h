#pragma once

#include "analysis.h"
#include "report/report.h"

namespace shapeproof {

/// The verdict, with errors first, then warnings, then notes on what is unknown.
FileReport diagnose(Analysis& analysis, std::string path);

}  // namespace shapeproof
