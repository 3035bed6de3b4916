// The entries of `jobs:`.
#pragma once

#include "shapeproof/frontends/launch.h"
#include "values.h"

namespace shapeproof {

/// An entry, with one value for each name of its matrix.
struct ListedJob {
  launch::Words words{};           ///< Each at its place in `shapeproof.yaml`.
  std::filesystem::path folder{};  ///< Where it starts, spelled from the project's root().
  ir::DeclaredDims dims{};
  size_t line = 0;  ///< Of its `run:`.
};

inline constexpr size_t kMaxListedJobs = 1024;

/// The last name of a matrix varies fastest. Throws ir::InputError, with the line and the cause.
std::vector<ListedJob> read_jobs(const config::NodePtr& list, const project_values::Root& root);

}  // namespace shapeproof
