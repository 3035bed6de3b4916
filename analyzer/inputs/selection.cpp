#include "selection.h"

#include <algorithm>

#include "../project/walk.h"
#include "listed_jobs.h"
#include "recognition.h"
#include "shapeproof/frontends/paths.h"

namespace shapeproof {
namespace {

namespace fs = std::filesystem;

void add_jobs(Selection& selection, const fs::path& folder, const Project& project, const Projects& projects) {
  for (SelectedFile& job : jobs_of(projects.files(), project, projects.bounds())) {
    // A job that starts a script from above its project is still that project's.
    const auto has_it = [&](const fs::path& walked) {
      const fs::path real = config::real_path(walked);
      return config::is_within(config::place_of(job.path), real) ||
             config::is_within(config::real_path(project.root()), real);
    };
    // Of folders that overlap, the first has the job.
    const auto first = std::ranges::find_if(selection.folders, has_it);
    if (first == selection.folders.end() || &*first != &folder) continue;
    if (!job.trouble) selection.paths.insert(job.path);
    selection.files.push_back(std::move(job));
  }
}

/// A folder may hold other projects, as a monorepo does.
void add_inner_jobs(Selection& selection, const fs::path& folder, const fs::path& settings, Projects& projects) try {
  if (config::real_path(settings.parent_path()) != config::real_path(folder))
    add_jobs(selection, folder, projects.of(settings.parent_path()), projects);
} catch (const ir::InputError& error) {
  selection.files.push_back({.path = settings.parent_path(), .trouble = error.what()});
}

bool is_project_file(const fs::path& file) { return file.filename() == Project::kFileName; }

void add_folder(Selection& selection, const fs::path& folder, Projects& projects) {
  const Project& project = projects.of(folder);
  const auto add = [&](const fs::path& file) {
    if (selection.paths.insert(file).second) selection.files.push_back({file});
  };
  const auto is_wanted = [](const fs::path& file) { return has_checkable_name(file) || is_project_file(file); };
  const Walk found = walk(folder, is_wanted, [&](const fs::path& path) { return project.excludes(path); });
  selection.projects.emplace(config::real_path(project.root()), &project);
  for (const fs::path& file : found.files) {
    if (!is_project_file(file)) add(file.lexically_normal());
  }
  for (const fs::path& script : project.scripts()) {
    if (config::is_within(config::place_of(script), config::real_path(folder))) add(script);
  }
  add_jobs(selection, folder, project, projects);
  for (const fs::path& file : found.files) {
    if (is_project_file(file)) add_inner_jobs(selection, folder, file, projects);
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

Declarations declarations_for(const SelectedFile& file, const Project& project, const Declarations& flags) {
  Declarations declared = flags;
  declared.command = file.command;
  for (const auto& [name, range] : file.listed ? file.listed->dims : ir::DeclaredDims{}) {
    if (!flags.dims.contains(ir::without_sample(name))) declared.dims.emplace(name, range);
  }
  return declarations_for(file.path, project, declared);
}

std::vector<launch::Command> commands_typed(const Files& files, const launch::Words& words,
                                            const std::vector<fs::path>& allowed, std::optional<Files> base) {
  config::Bounds bounds{.allowed = allowed};
  // A shell script that the user names may be anywhere. What that one names may not.
  for (const launch::Word& word : words) bounds.named.emplace_back(word.text);
  bounds.privacy = privacy_for({bounds.named, bounds.allowed}, std::move(base));
  return launch::commands_of(files.within(bounds.around("./command", config::real_path("."))), words);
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
      add_folder(selection, folder, projects);
    } catch (const ir::InputError& error) {
      selection.files.push_back({.path = folder, .trouble = error.what()});
    }
  }
  return selection;
}

}  // namespace shapeproof
