// The edits to a job's command, configs and code that make a failure go away. Each is checked by running the job again.
#pragma once

#include "last_batch.h"
#include "severity.h"
#include "trials.h"
#include "written_values.h"

namespace shapeproof {

/// The best first. For an error, each leaves no error. For a warning only `drop_last` is tried, which must remove it.
std::vector<Fix> find_job_fixes(const Input& input, Analysis& analysis, const Issue& issue, const Judgement& judgement,
                                const std::optional<LastBatch>& last_batch, Trials& trials);

}  // namespace shapeproof
