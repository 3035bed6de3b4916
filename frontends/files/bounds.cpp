#include "shapeproof/frontends/bounds.h"

#include <algorithm>

#include "shapeproof/frontends/paths.h"

namespace shapeproof::config {
namespace {

namespace fs = std::filesystem;

bool is_content_of_any(const fs::path& path, const std::vector<fs::path>& folders) {
  return std::ranges::any_of(folders, [&](const fs::path& folder) { return is_content_of(path, folder); });
}

fs::path as_spelled(const fs::path& path) {
  std::error_code ignored;
  return (fs::absolute(path.empty() ? "." : path, ignored) / "").lexically_normal().parent_path();
}

}  // namespace

Bounds Bounds::around(const fs::path& file, const fs::path& root) const {
  Bounds bounds = *this;
  const fs::path folder = real_path(file.parent_path());
  bounds.checked.push_back(git_root(folder).value_or(root.empty() ? folder : root));
  if (const std::optional<fs::path> store = hub_store_for(folder)) bounds.checked.push_back(*store);
  return bounds;
}

bool Bounds::contain(const fs::path& path) const {
  const fs::path real = real_path(path);
  return is_content_of_any(real, checked) || is_content_of_any(real, allowed);
}

bool Bounds::admit(const fs::path& path) const {
  if (contain(path)) return true;
  if (asker == Asker::Program) return false;
  std::vector<fs::path> links = links_on(path);
  bool is_named = false;
  const fs::path spelled = as_spelled(path);
  for (const fs::path& start : named) {
    if (!is_content_of(spelled, as_spelled(start))) continue;
    is_named = true;
    for (const fs::path& link : links_on(start)) std::erase(links, link);
  }
  if (std::ranges::any_of(links, [&](const fs::path& link) { return is_content_of_any(link, checked); })) return false;
  // Without git there is no telling where a project ends, and a package's parent or an ensemble's steps belong to it.
  return is_named || std::ranges::none_of(checked, [](const fs::path& folder) { return git_root(folder) == folder; });
}

Access Bounds::access(const fs::path& path) const {
  if (!privacy) return Access::Text;
  const fs::path folder = real_path(path).parent_path();
  fs::path outermost;
  for (const fs::path& root : checked) {
    if (is_within(outermost.empty() ? folder : outermost, root)) outermost = root;
  }
  return privacy(path, outermost, asker);
}

}  // namespace shapeproof::config
