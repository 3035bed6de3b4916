// What an `unknown` verdict on a program leaves its user with.
#pragma once

#include "../report/report.h"
#include "../verdict/analysis.h"

namespace shapeproof {

Coverage coverage_of(const Analysis& analysis);

/// Says what the user can do about the gaps, under the first note that each remedy applies to.
void add_remedies(std::vector<Diagnostic>& diagnostics);

}  // namespace shapeproof
