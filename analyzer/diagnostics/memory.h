// What a job's memory is made of, and up to which size it fits.
#pragma once

#include "../report/report.h"
#include "../verdict/analysis.h"

namespace shapeproof {

/// Nothing unless each case was measured, and some has a tensor.
std::optional<MemoryReport> memory_report(Analysis& analysis, std::optional<int64_t> capacity);
/// Lines of help for a finding about memory.
std::vector<std::string> memory_help(const ir::Program& program, const Point& point);
/// Adds a warning if the peak is more than a tenth higher than it was.
void warn_of_increase(FileReport& report, const Analysis& now, const Analysis& before);

}  // namespace shapeproof
