// The part of `check --base` that sets the change beside all that the jobs have run.
#pragma once

#include "examine.h"

namespace shapeproof {

/// A report for each Python file with changed code that no job runs. None without jobs, or if one has a new error,
/// since that cuts its run short. With `folders`, only the files in those count.
std::vector<FileReport> report_unreached(const CheckRun& run, const std::vector<Examined>& all,
                                         const std::vector<std::filesystem::path>& folders);

}  // namespace shapeproof
