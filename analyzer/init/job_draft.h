// What `init` writes and says about the launch commands that it has tried.
#pragma once

#include "trials.h"

namespace shapeproof {

/// The proved ones under `jobs:`, and those that break as comments. Empty if there are neither.
std::string jobs_section(const std::vector<Trial>& trials);

/// Lines that say what became of each.
std::vector<std::string> remarks_on(const std::vector<Trial>& trials);

}  // namespace shapeproof
