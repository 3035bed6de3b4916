// Which changed line a finding is due to. A pull request shows only what is on such a line.
#pragma once

#include "../report/report.h"
#include "revision.h"

namespace shapeproof {

/// Whether a finding is gone when the file is checked with these files.
using Experiment = std::function<bool(const Files&)>;

/// Points a diagnostic at the hunk without which it goes away or, if no single one is to blame, at the likeliest.
void point_at_change(Diagnostic& diagnostic, const std::string& checked, std::vector<Hunk> hunks, const Files& files,
                     const Experiment& is_gone);

}  // namespace shapeproof
