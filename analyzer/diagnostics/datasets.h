// What a report says of the data that sizes were taken from.
#pragma once

#include "../report/report.h"
#include "../verdict/analysis.h"

namespace shapeproof {

std::vector<Offenders> offenders_of(const Issue& issue);

/// Adds what the verdict covers. A sample that could not be read stands in the way of a proof, and one that the
/// job could not load is an error.
void report_datasets(FileReport& report, const Analysis& analysis);

}  // namespace shapeproof
