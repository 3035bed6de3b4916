// From the paths of a command to the files that they stand for.
#pragma once

#include <mutex>
#include <set>

#include "declarations.h"

namespace shapeproof {

/// The project of each folder, opened once. Threads may share it.
class Projects {
 public:
  Projects(Files files, config::Bounds bounds) : files_(std::move(files)), bounds_(std::move(bounds)) {}

  /// Throws ir::InputError.
  const Project& of(const std::filesystem::path& folder);
  /// What they are read through.
  const Files& files() const { return files_; }
  const config::Bounds& bounds() const { return bounds_; }

 private:
  Files files_;
  config::Bounds bounds_;
  std::mutex mutex_;
  std::map<std::filesystem::path, Project> by_folder_;
};

struct SelectedFile {
  std::filesystem::path path{};
  bool is_named = false;
  std::optional<std::string> trouble{};      ///< Why a walk could not look at it.
  std::optional<launch::Command> command{};  ///< If it is the script of a job.
  std::optional<ListedJob> listed{};         ///< If that job comes from `shapeproof.yaml`.
};

/// With its command, and its job's dims, which win over the project's. Flags win over both.
Declarations declarations_for(const SelectedFile& file, const Project& project, const Declarations& flags);

struct Selection {
  std::vector<SelectedFile> files;        ///< Named files first, in their order, then what the folders hold.
  std::set<std::filesystem::path> paths;  ///< Of those without trouble, in normal form.
  std::vector<std::filesystem::path> folders;
  std::map<std::filesystem::path, const Project*> projects;  ///< Of the folders, by their real roots.
  std::vector<const Project*> whole_projects;                ///< Those that were walked from their roots.
};

/// What a command on our own command line starts. With the files of a base, what was ignored there stays private.
/// Throws ir::InputError.
std::vector<launch::Command> commands_typed(const Files& files, const launch::Words& words,
                                            const std::vector<std::filesystem::path>& allowed,
                                            std::optional<Files> base = {});
/// The scripts of these commands.
Selection select_jobs(const std::vector<launch::Command>& commands);

/// Unless `are_files_named`, a file among the paths is treated as a folder walk would treat it.
Selection select_files(const std::vector<std::filesystem::path>& paths, Projects& projects, bool are_files_named);

}  // namespace shapeproof
