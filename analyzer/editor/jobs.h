// The jobs of shapeproof.yaml, as the editor runs them for the sake of one open file.
#pragma once

#include "../diagnostics/file_check.h"
#include "../inputs/selection.h"

namespace shapeproof::editor {

/// A job that has run, or has turned out to be unreadable.
struct JobRun {
  SelectedFile job;
  std::unique_ptr<FileCheck> check{};  ///< Null if there is an error.
  std::string error{};
};

/// Runs the project's jobs, the likeliest first, and visits those that read the file, until `visit` returns false.
/// It leaves the rest out once a few seconds are spent. Every job reads shapeproof.yaml.
void for_each_job_reading(const Files& files, const std::filesystem::path& path,
                          const std::function<bool(JobRun&)>& visit);

/// Likewise for the analyses of those jobs, and then of the configs and scripts that may use the file.
void for_each_analysis(const Files& files, const std::filesystem::path& path,
                       const std::function<bool(const Input&, const Analysis&)>& visit);

}  // namespace shapeproof::editor
