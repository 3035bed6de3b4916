#pragma once

#include "fix/edits.h"
#include "report/report.h"
#include "subject.h"

namespace shapeproof {

/// The verdict, with errors first, then warnings, then notes on what is unknown.
/// `shown` are the analysis's breaks, or those of them that are of interest.
FileReport diagnose(const Subject& subject, Analysis& analysis, const std::vector<Issue>& shown, Edits edits);

}  // namespace shapeproof
