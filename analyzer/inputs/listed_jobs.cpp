#include "listed_jobs.h"

#include <fmt/format.h>

#include <algorithm>

#include "shapeproof/frontends/paths.h"

namespace shapeproof {
namespace {

namespace fs = std::filesystem;

/// The git repository, or else the root.
fs::path top_of(const fs::path& root) {
  const fs::path real = config::real_path(root);
  return config::git_root(real).value_or(real);
}

void keep_within(launch::Command& command, const fs::path& top) {
  const auto is_outside = [&](const fs::path& path) { return !config::is_content_of(config::real_path(path), top); };
  for (const fs::path& path : {command.folder, command.script.parent_path(), command.script}) {
    if (is_outside(path))
      throw ir::InputError(fmt::format("'{}' is outside the project, which only a command after -- can name",
                                       path == command.folder ? path.native() : command.script.native()));
  }
  // With git, each module out there is refused as it is read.
  if (!config::git_root(top) && std::ranges::any_of(command.import_folders(), is_outside)) {
    command.environment.erase("PYTHONPATH");
    command.obstacle = "PYTHONPATH leads outside the project; name that folder with --python-path instead";
  }
}

}  // namespace

Files files_for_jobs(const Files& files, const fs::path& root, const config::Bounds& bounds) {
  config::Bounds own = bounds.around(root / Project::kFileName, config::real_path(root));
  // Without git, bounds let a plain path lead anywhere.
  own.privacy = [whole = own](const fs::path& path, const fs::path& /*root*/, config::Asker /*asker*/) {
    return whole.contain(path) ? whole.access(path) : config::Access::Nothing;
  };
  return files.within(std::move(own));
}

std::vector<launch::Command> commands_of_job(const Files& files, const fs::path& root, const ListedJob& job) {
  const fs::path folder = job.folder.has_filename() ? job.folder : job.folder.parent_path();
  std::vector<launch::Command> commands = launch::commands_of(files, job.words, folder == "." ? "" : folder);
  const fs::path top = top_of(root);
  for (launch::Command& command : commands) keep_within(command, top);
  if (std::ranges::none_of(commands, [&](const launch::Command& one) { return files.is_file(one.script); }))
    throw ir::InputError("there is no file '" + commands.front().script.string() + "'");
  return commands;
}

std::vector<SelectedFile> jobs_of(const Files& files, const Project& project, const config::Bounds& bounds) {
  std::vector<SelectedFile> jobs;
  if (project.jobs().empty()) return jobs;
  const fs::path file = project.file().value_or("");
  const Files readable = files_for_jobs(files, project.root(), bounds);
  for (const ListedJob& job : project.jobs()) {
    const auto add_trouble = [&](std::string_view cause) {
      const std::string own_name = file.string() + ": ";
      const std::string trouble = cause.starts_with(own_name) ? std::string(cause.substr(own_name.size()))
                                                              : fmt::format("line {}: {}", job.line, cause);
      // All the combinations of a matrix may have the same one.
      if (jobs.empty() || jobs.back().trouble != trouble)
        jobs.push_back({.path = file, .trouble = trouble, .listed = job});
    };
    try {
      for (launch::Command& command : commands_of_job(readable, project.root(), job))
        jobs.push_back({.path = command.script, .is_named = true, .command = std::move(command), .listed = job});
    } catch (const ir::InputError& error) {
      add_trouble(error.what());
    }
    if (jobs.size() <= kMaxListedJobs) continue;
    jobs.clear();
    add_trouble("there are over 1,024 jobs, with those that shell scripts start");
    break;
  }
  return jobs;
}

}  // namespace shapeproof
