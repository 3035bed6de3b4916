// Which changed line a finding is due to. A pull request shows only what is on such a line.
#pragma once

#include "../report/report.h"
#include "revision.h"

namespace shapeproof {

/// What undoing a hunk does to a finding. It masks one if the run then fails in a new way, as without an import.
enum class Undoing : uint8_t { Leaves, Masks, Mends };
using Experiment = std::function<Undoing(const Hunk&)>;

Files undone(const Files& files, const Hunk& hunk);

/// Points a diagnostic at the hunk without which it goes away or, if no single one is to blame, at the likeliest.
void point_at_change(Diagnostic& diagnostic, const std::string& checked, std::vector<Hunk> hunks, const Files& files,
                     const Experiment& undo);

}  // namespace shapeproof
