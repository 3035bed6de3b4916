// Finds the commands with which a repository says that it is started.
#pragma once

#include "../inputs/declarations.h"

namespace shapeproof {

struct FoundLaunch {
  std::string run;
  std::string source;              ///< Where it was found, such as `README.md:12`.
  std::filesystem::path folder{};  ///< From the root; empty for the root itself.
  std::filesystem::path script{};  ///< The first Python file that it starts.
  std::string experiment{};        ///< What `{experiment}` in `run` stands for.
  std::string obstacle{};          ///< Why it cannot be tried.
};

/// From READMEs, Makefiles, Hydra's experiments, shell scripts, and the training scripts that none of those name.
/// Every script's first command comes before any script's second, and those that train come first.
std::vector<FoundLaunch> find_launches(const std::filesystem::path& root, const Declarations& flags);

/// As one would type it in its folder.
std::string typed_form(const FoundLaunch& launch);

}  // namespace shapeproof
