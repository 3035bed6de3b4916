#include "project.h"

#include <algorithm>

#include "shapeproof/frontends/paths.h"
#include "shapeproof/ir/program.h"

namespace shapeproof {
namespace {

namespace fs = std::filesystem;

bool is_folder(const fs::path& path) {
  std::error_code ignored;
  return fs::is_directory(path, ignored);
}

fs::path location_of(const fs::path& path) {
  return is_folder(path) ? config::real_path(path) : config::place_of(path);
}

std::optional<fs::path> folder_with_project_file(const Files& files, const fs::path& start,
                                                 const std::optional<fs::path>& git_root) {
  std::error_code ignored;
  for (fs::path folder = start;; folder = folder.parent_path()) {
    const fs::path file = folder / Project::kFileName;
    // A broken link or a folder is an error to report, and not a reason to look further up.
    const fs::file_status status = fs::symlink_status(file, ignored);
    if (files.is_file(file) || (fs::exists(status) && !fs::is_regular_file(status))) return folder;
    if (folder == git_root || !folder.has_relative_path()) return std::nullopt;
  }
}

void lay_over(Settings& settings, const ProjectFile::Section& section) {
  const Settings& later = section.settings;
  for (const auto& [name, range] : later.dims) settings.dims[name] = range;
  for (const auto& [name, line] : later.dim_lines) settings.dim_lines[name] = line;
  for (const auto& [name, level] : later.rules) settings.rules[name] = level;
  if (section.sets_gpus) settings.gpus = later.gpus;
  if (later.memory) settings.memory = later.memory;
  if (section.sets_pipeline) settings.pipeline = later.pipeline;
  if (section.sets_python_paths) settings.python_paths = later.python_paths;
  if (section.sets_data_paths) settings.data_paths = later.data_paths;
}

}  // namespace

Project Project::containing(const Files& files, const fs::path& path, const config::Bounds& bounds) {
  const fs::path start = config::real_path(is_folder(path) ? path : path.parent_path());
  const std::optional<fs::path> git_root = config::git_root(start);
  const std::optional<fs::path> found = folder_with_project_file(files, start, git_root);

  Project project;
  project.real_root_ = found.value_or(git_root.value_or(start));
  project.root_ =
      path.is_absolute() ? project.real_root_ : project.real_root_.lexically_proximate(config::real_path("."));
  if (!found) return project;
  const fs::path file = (project.root_ / kFileName).lexically_normal();
  project.file_ = file;
  try {
    project.content_ = read_project_file(files.within(bounds.around(file, *found)), file);
  } catch (const ir::InputError& error) {
    throw ir::InputError(file.string() + ": " + error.what());
  }
  return project;
}

std::string Project::from_root(const fs::path& path) const {
  const fs::path location = location_of(path);
  if (location == real_root_ || !config::is_within(location, real_root_)) return "";
  return location.lexically_relative(real_root_);
}

Settings Project::settings_for(const fs::path& file) const {
  Settings settings;
  const std::string inside = content_.sections.size() > 1 ? from_root(file) : "";
  const bool names_folder = !inside.empty() && is_folder(file);
  for (const ProjectFile::Section& section : content_.sections) {
    if (!section.files || (!inside.empty() && section.files->covers(inside, names_folder))) lay_over(settings, section);
  }
  return settings;
}

bool Project::excludes(const fs::path& path) const {
  const std::string inside = file_ ? from_root(path) : "";
  return !inside.empty() && content_.excluded.covers(inside, is_folder(path));
}

std::vector<WrittenName> Project::covering_none(std::vector<WrittenName> patterns,
                                                const std::vector<fs::path>& files) const {
  if (patterns.empty()) return patterns;
  std::vector<std::string> paths;
  std::ranges::transform(files, std::back_inserter(paths), [&](const fs::path& file) { return from_root(file); });
  std::erase(paths, "");
  std::erase_if(patterns, [&](const WrittenName& written) {
    Patterns alone;
    alone.add(written.text);
    return std::ranges::any_of(paths, [&](const std::string& path) { return alone.covers(path, false); });
  });
  return patterns;
}

std::vector<Settings> Project::all_settings() const {
  std::vector<Settings> all;
  all.reserve(content_.sections.size());
  for (const ProjectFile::Section& section : content_.sections) all.push_back(section.settings);
  return all;
}

}  // namespace shapeproof
