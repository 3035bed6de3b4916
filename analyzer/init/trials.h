// Checks the launch commands that were found, each in a process of its own, so that none can take long.
#pragma once

#include "launches.h"

namespace shapeproof {

struct Trial {
  enum class Result : uint8_t { Proved, Breaks, Undecided, NotTried };

  FoundLaunch launch;
  Result result = Result::NotTried;
  std::string reason{};  ///< Why it is not proved. Empty if its turn did not come.
};

/// One for each, in their order. Call it while this process has no other threads.
std::vector<Trial> try_launches(const std::filesystem::path& root, const std::vector<FoundLaunch>& launches,
                                const Declarations& flags);

/// An entry of `jobs:`, for commands that differ only in their experiment.
std::string job_entry(const std::vector<FoundLaunch>& launches);

}  // namespace shapeproof
