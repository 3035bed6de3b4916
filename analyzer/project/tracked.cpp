#include "tracked.h"

#include <algorithm>

#include "../system/git.h"
#include "shapeproof/frontends/paths.h"
#include "shapeproof/frontends/split.h"
#include "shapeproof/ir/program.h"

namespace shapeproof {
namespace {

namespace fs = std::filesystem;

std::optional<std::vector<std::string>> read_index(const fs::path& root) try {
  // A CI container often runs as another user than the checkout's. That is safe here, since the one way for this
  // command to start a program is a partial clone's fetch, which is then allowed no protocol.
  const std::string listing =
      run_git(root, {"-c", "safe.directory=" + root.native(), "ls-files", "-z"}, "", {"GIT_ALLOW_PROTOCOL="});
  std::vector<std::string> paths = split<std::string>(listing, '\0');
  paths.pop_back();
  return paths;
} catch (const ir::InputError&) {
  return std::nullopt;
}

}  // namespace

std::optional<bool> Tracked::has(const fs::path& place) const {
  const std::optional<fs::path> root = config::git_root(place.parent_path());
  if (!root) return false;
  const std::scoped_lock lock(mutex_);
  const auto [entry, is_new] = by_repository_.try_emplace(*root);
  std::optional<SortedPaths>& paths = entry->second;
  if (is_new) paths = read_index(*root);
  if (!paths) return std::nullopt;
  const std::string path = place.lexically_relative(*root);
  const auto inside = std::ranges::lower_bound(*paths, path + '/');
  return std::ranges::binary_search(*paths, path) || (inside != paths->end() && inside->starts_with(path + '/'));
}

bool Tracked::has_link_on(const fs::path& path) const {
  return std::ranges::any_of(config::links_on(path), [&](const fs::path& link) { return has(link).value_or(true); });
}

}  // namespace shapeproof
