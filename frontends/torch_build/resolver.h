// Which wheel a plan leaves installed. Of all packages, only torch and its companions are resolved.
#pragma once

#include <algorithm>

#include "plan.h"

namespace shapeproof::torch_build {

struct Companion;
using Wheels = std::vector<const Wheel*>;

inline void append_new(Wheels& wheels, const Wheels& more) {
  for (const Wheel* wheel : more) {
    if (std::ranges::find(wheels, wheel) == wheels.end()) wheels.push_back(wheel);
  }
}

/// A host, with one answer to each thing that the files and the tables leave open.
struct World {
  Host host;
  bool uncertain_indexes_hold = false;
  bool uncertain_wheels_exist = false;
  bool has_any_python = false;  ///< To learn whether its Python is what stands in the way.

  bool fits(const std::array<int, 2>& pythons) const {
    return has_any_python || (pythons[0] <= host.python && host.python <= pythons[1]);
  }
};

/// What is installed. With no `pin` that is nothing, and with no `wheels` we cannot tell.
struct Outcome {
  const Requirement* pin = nullptr;
  Wheels wheels{};
  std::string doubt{};
  Wheels older{};
  bool has_failed = false;  ///< Nothing met the requirements.
  std::array<const Companion*, kCompanions.size()> companions{};
};

Outcome outcome_in(const Plan& plan, const World& world);

}  // namespace shapeproof::torch_build
