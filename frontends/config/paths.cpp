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

}  // namespace shapeproof::config
