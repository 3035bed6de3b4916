#include "entry_points.h"

#include <algorithm>

#include "../project/walk.h"
#include "shapeproof/frontends/config.h"
#include "shapeproof/frontends/paths.h"
#include "shapeproof/ir/program.h"

namespace shapeproof {
namespace {

namespace fs = std::filesystem;

using config::has_yaml_name;

/// The real paths of the files that a config brings in.
std::set<fs::path> parts_of(const Files& files, const fs::path& config) {
  std::set<fs::path> parts;
  try {
    // Asking the disk keeps unrelated neighbours out of what the caller depends on.
    if (Files().text(config).find("defaults") == std::string::npos) return parts;
    for (const config::Document::Inclusion& inclusion : config::load(files, config).inclusions)
      parts.insert(config::real_path(inclusion.path));
  } catch (const ir::InputError&) {
    return parts;
  }
  return parts;
}

/// Hydra's groups lie beside or below their main file, so only the folders above need a look.
std::vector<fs::path> composers_of(const Files& files, const fs::path& file) {
  const fs::path real = config::real_path(file);
  const fs::path top = config::git_root(real).value_or(real.root_path());
  // Emptied, so that a slip in it does not hide who includes it.
  const Files without = files.with_text(file, "");
  std::vector<fs::path> composers;
  std::set<fs::path> parts;
  for (fs::path folder = real.parent_path();; folder = folder.parent_path()) {
    for (const fs::path& other : Files().list(folder)) {
      if (!has_yaml_name(other)) continue;
      std::set<fs::path> included = parts_of(without, other);
      if (!included.contains(real)) continue;
      composers.push_back(other);
      parts.merge(included);
    }
    if (folder == top || !folder.has_relative_path()) break;
  }
  std::erase_if(composers, [&](const fs::path& composer) { return parts.contains(composer); });
  return composers;
}

/// The scripts, and the configs with a pipeline of the user's, that may run a Python file.
std::vector<fs::path> runners_of(const Files& files, const fs::path& script) {
  const auto has_own_pipeline = [](const Settings& settings) {
    return settings.pipeline && !settings.pipeline->file.empty();
  };
  const Project project = Project::containing(files, script);
  const auto is_this = [&](const fs::path& other) { return config::real_path(other) == config::real_path(script); };
  if (std::ranges::any_of(project.scripts(), is_this)) return {};
  if (std::ranges::none_of(project.all_settings(), has_own_pipeline)) return project.scripts();
  const auto is_wanted = [&](const fs::path& file) {
    return config::has_config_name(file) && file.filename() != Project::kFileName &&
           has_own_pipeline(project.settings_for(file));
  };
  std::vector<fs::path> configs =
      walk(project.root(), is_wanted, [&](const fs::path& path) { return project.excludes(path); }).files;
  // Which modules a pipeline imports shows only when it runs, but a pipeline itself is named.
  std::vector<fs::path> naming;
  std::ranges::copy_if(configs, std::back_inserter(naming), [&](const fs::path& file) {
    const std::optional<PipelineChoice> choice = project.settings_for(file).pipeline;
    return choice && is_this(choice->file);
  });
  configs.insert(configs.begin(), project.scripts().begin(), project.scripts().end());
  return naming.empty() ? configs : naming;
}

}  // namespace

std::vector<fs::path> entry_points_of(const Files& files, const fs::path& file) {
  std::vector<fs::path> entry_points;
  try {
    if (has_yaml_name(file)) entry_points = composers_of(files, file);
    if (file.extension() == ".py") entry_points = runners_of(files, file);
  } catch (const ir::InputError&) {
    return {file};
  }
  return entry_points.empty() ? std::vector{file} : entry_points;
}

std::vector<fs::path> all_includers_of(const Files& files, const fs::path& file) {
  std::vector<fs::path> includers{file};
  if (!has_yaml_name(file)) return includers;
  const fs::path real = config::real_path(file);
  std::vector<fs::path> others = walk(config::bounds_around(real), has_yaml_name).files;
  std::ranges::copy(composers_of(files, file), std::back_inserter(others));
  for (const fs::path& other : std::set(others.begin(), others.end())) {
    if (parts_of(files, other).contains(real)) includers.push_back(other);
  }
  return includers;
}

}  // namespace shapeproof
