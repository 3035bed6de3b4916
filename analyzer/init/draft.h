// A first shapeproof.yaml, and a pipeline for the repository's main model.
#pragma once

#include "models.h"

namespace shapeproof {

struct Draft {
  static constexpr const char* kPipelineName = "check_shapes.py";

  std::string settings{};
  std::string pipeline{};  ///< Empty if there is no model.
  std::vector<std::string> remarks{};
};

/// For the first of the models.
Draft draft_project(const std::filesystem::path& root, const std::vector<FoundModel>& models,
                    const Declarations& flags);

}  // namespace shapeproof
