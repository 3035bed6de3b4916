// What the readers make of a file, and the resolver takes.
#pragma once

#include "requirement.h"

namespace shapeproof::torch_build {

/// One run of an installer.
struct Step {
  /// What becomes of a package that is installed and meets the requirements.
  enum class Installed : uint8_t { Kept, Upgraded, Replaced };

  std::vector<Requirement> requirements{};
  Search search{};
  Installed installed = Installed::Kept;
  bool skips_dependencies = false;
  bool removes_torch = false;
  std::optional<Machine> machine{};  ///< Which it installs for, if it is told.
  /// A lock file's entries for torch. They decide unless the requirements have moved on.
  std::vector<Requirement> locked{};
  /// Poetry and PDM choose one release for all the Pythons of a project. This is the oldest of those.
  int must_admit_python = kPythons;
};

struct Python {
  Pythons versions{};    ///< None if nothing says.
  std::string origin{};  ///< The file that says so.
  /// Whether the user may pick any, as from `requires-python`. Otherwise there is one, and we do not know which.
  bool is_choice = true;
};

struct Plan {
  std::vector<Step> steps{};
  Python python{};
  std::string label{};
  std::optional<Machine> machine{};
  std::vector<std::string> assumptions{};
};

Forecast forecast(const Plan& plan, Machine machine);

}  // namespace shapeproof::torch_build
