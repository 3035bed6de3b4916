// Where a project ends, so that a checked file cannot make us read beyond it.
#pragma once

#include <filesystem>
#include <optional>
#include <vector>

namespace shapeproof::config {

/// The absolute path, with links and `..` resolved as far as it exists. Empty if the links go round in a circle.
std::filesystem::path real_path(const std::filesystem::path& path);

/// The real path of a file's folder, with the file's name. A link belongs where it is, as in git.
std::filesystem::path place_of(const std::filesystem::path& file);

/// The place of each link among the names of a path.
std::vector<std::filesystem::path> links_on(const std::filesystem::path& path);

/// For a real folder of a snapshot in Hugging Face's cache, the folder that its files are links into.
std::optional<std::filesystem::path> hub_store_for(const std::filesystem::path& folder);

/// The real folder of a model's revision in this machine's Hugging Face cache.
std::optional<std::filesystem::path> hub_snapshot(std::string_view model, std::string_view revision);

/// Empty if the variable of the environment is not set.
std::filesystem::path path_in_variable(const char* name);

/// The folder for caches that the XDG specification gives. Empty without a home.
std::filesystem::path users_cache();

/// The nearest of an absolute folder and its ancestors that holds `.git`.
std::optional<std::filesystem::path> git_root(const std::filesystem::path& folder);

/// The git root above a file, or else its folder.
std::filesystem::path bounds_around(const std::filesystem::path& file);

/// Whether a path is the folder or lies under it. Both are real paths.
bool is_within(const std::filesystem::path& path, const std::filesystem::path& folder);

/// The same, but not for what is in git's own folder, which may hold credentials.
bool is_content_of(const std::filesystem::path& path, const std::filesystem::path& folder);

}  // namespace shapeproof::config
