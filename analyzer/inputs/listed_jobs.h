// From the jobs of `shapeproof.yaml` to the programs that they start. A stranger may have written them, so unlike a
// command after `--` they open no private file, and reach nothing outside the project.
#pragma once

#include "selection.h"

namespace shapeproof {

/// The files as a command that is written in the project at `root` may see them.
Files files_for_jobs(const Files& files, const std::filesystem::path& root, const config::Bounds& bounds);

/// Takes the files of files_for_jobs(). Throws ir::InputError.
std::vector<launch::Command> commands_of_job(const Files& files, const std::filesystem::path& root,
                                             const ListedJob& job);

/// One for each program that the project's jobs start. A job that cannot be followed gives `shapeproof.yaml` itself,
/// with its trouble.
std::vector<SelectedFile> jobs_of(const Files& files, const Project& project, const config::Bounds& bounds);

}  // namespace shapeproof
