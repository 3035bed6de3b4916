#include "selection.h"

#include "../project/walk.h"
#include "recognition.h"
#include "shapeproof/frontends/paths.h"

namespace shapeproof {
namespace {

namespace fs = std::filesystem;

void add_folder(Selection& selection, const fs::path& folder, const Project& project) {
  const auto add = [&](const fs::path& file) {
    if (selection.paths.insert(file).second) selection.files.push_back({file});
  };
  const Walk found = walk(folder, has_checkable_name, [&](const fs::path& path) { return project.excludes(path); });
  selection.projects.emplace(config::real_path(project.root()), &project);
  for (const fs::path& file : found.files) add(file.lexically_normal());
  for (const fs::path& script : project.scripts()) {
    if (config::is_within(config::place_of(script), config::real_path(folder))) add(script);
  }
  for (const Walk::Failure& failure : found.failures)
    selection.files.push_back({.path = failure.path, .trouble = failure.cause});
  if (std::error_code ignored; fs::equivalent(folder, project.root(), ignored))
    selection.whole_projects.push_back(&project);
}

}  // namespace

const Project& Projects::of(const fs::path& folder) {
  const std::scoped_lock lock(mutex_);
  if (const auto found = by_folder_.find(folder); found != by_folder_.end()) return found->second;
  return by_folder_.emplace(folder, open_project(files_, folder.empty() ? "." : folder, bounds_)).first->second;
}

Selection select_jobs(const std::vector<launch::Command>& commands) {
  Selection selection;
  for (const launch::Command& command : commands) {
    selection.paths.insert(command.script);
    selection.files.push_back({.path = command.script, .is_named = true, .command = command});
  }
  return selection;
}

Selection select_files(const std::vector<fs::path>& paths, Projects& projects, bool are_files_named) {
  Selection selection;
  for (const fs::path& path : paths) {
    if (std::error_code ignored; fs::is_directory(path, ignored)) {
      selection.folders.push_back(path);
    } else {
      selection.paths.insert(path.lexically_normal());
      selection.files.push_back({path, are_files_named || path.extension() == ".py"});
    }
  }
  for (const fs::path& folder : selection.folders) {
    try {
      add_folder(selection, folder, projects.of(folder));
    } catch (const ir::InputError& error) {
      selection.files.push_back({.path = folder, .trouble = error.what()});
    }
  }
  return selection;
}

}  // namespace shapeproof
