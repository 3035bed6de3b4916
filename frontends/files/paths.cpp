#include "shapeproof/frontends/paths.h"

#include <algorithm>

namespace shapeproof::config {

namespace fs = std::filesystem;

fs::path real_path(const fs::path& path) {
  std::error_code error;
  const fs::path real = fs::weakly_canonical(fs::absolute(path.empty() ? "." : path, error), error);
  return real.has_filename() ? real : real.parent_path();
}

fs::path place_of(const fs::path& file) {
  const fs::path name = file.filename();
  return name.empty() || name == "." || name == ".." ? real_path(file) : real_path(file.parent_path()) / name;
}

std::vector<fs::path> links_on(const fs::path& path) {
  std::vector<fs::path> links;
  fs::path so_far;
  for (const fs::path& name : path) {
    std::error_code ignored;
    so_far /= name;
    if (fs::is_symlink(so_far, ignored)) links.push_back(place_of(so_far));
  }
  return links;
}

std::optional<fs::path> hub_store_for(const fs::path& folder) {
  for (fs::path at = folder; at.has_relative_path(); at = at.parent_path()) {
    if (at.filename() == "snapshots" && at.parent_path().filename().native().starts_with("models--"))
      return at.parent_path() / "blobs";
  }
  return std::nullopt;
}

fs::path path_in_variable(const char* name) {
  const char* value = std::getenv(name);
  return value ? value : "";
}

fs::path users_cache() {
  if (fs::path chosen = path_in_variable("XDG_CACHE_HOME"); chosen.is_absolute()) return chosen;
  const fs::path home = path_in_variable("HOME");
  return home.is_absolute() ? home / ".cache" : fs::path();
}

std::optional<fs::path> git_root(const fs::path& folder) {
  std::error_code ignored;
  for (fs::path at = folder;; at = at.parent_path()) {
    if (fs::exists(at / ".git", ignored)) return at;
    if (!at.has_relative_path()) return std::nullopt;
  }
}

fs::path bounds_around(const fs::path& file) {
  const fs::path folder = real_path(file.parent_path());
  return git_root(folder).value_or(folder);
}

bool is_within(const fs::path& path, const fs::path& folder) {
  return !folder.empty() && std::ranges::mismatch(folder, path).in1 == folder.end();
}

bool is_content_of(const fs::path& path, const fs::path& folder) {
  if (!is_within(path, folder)) return false;
  const auto git = std::find(std::ranges::mismatch(folder, path).in2, path.end(), ".git");
  // The files of git-annex are links into its store.
  return git == path.end() || (std::next(git) != path.end() && *std::next(git) == "annex");
}

}  // namespace shapeproof::config
