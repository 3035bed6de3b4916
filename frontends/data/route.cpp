#include "route.h"

#include <algorithm>
#include <deque>
#include <functional>
#include <optional>

#include "shapeproof/frontends/paths.h"

namespace shapeproof::data {
namespace {

namespace fs = std::filesystem;

/// Where a path ends. Nothing if that cannot be told, or if `may_visit` refuses a place, which is then not looked at.
std::optional<fs::path> follow_route(const fs::path& path, const std::function<bool(const fs::path&)>& may_visit) {
  int links_left = 40;  // as in Linux
  std::error_code error;
  fs::path at = path.is_absolute() ? path.root_path() : fs::current_path(error);
  if (error) return std::nullopt;
  for (std::deque<fs::path> rest(path.begin(), path.end()); !rest.empty();) {
    const fs::path name = std::move(rest.front());
    rest.pop_front();
    if (name.empty() || name == ".") continue;
    at = name == ".." ? at.parent_path() : at / name;
    if (name == "..") continue;
    if (!may_visit(at)) return std::nullopt;
    const fs::file_type type = fs::symlink_status(at, error).type();
    if (type == fs::file_type::none) return std::nullopt;
    if (type != fs::file_type::symlink) continue;
    const fs::path target = fs::read_symlink(at, error);
    if (error || links_left-- == 0) return std::nullopt;
    rest.insert(rest.begin(), target.begin(), target.end());
    at = at.parent_path();
  }
  return at;
}

bool passes_through(const fs::path& path, const fs::path& place) {
  bool is_met = false;
  follow_route(path, [&](const fs::path& at) {
    is_met = at == place;
    return !is_met;
  });
  return is_met;
}

}  // namespace

bool stays_within(const fs::path& path, std::span<const fs::path> bounds, std::span<const fs::path> own) {
  const auto is_inside = [&](const fs::path& place) {
    return std::ranges::any_of(bounds, [&](const fs::path& bound) { return config::is_within(place, bound); });
  };
  const std::optional<fs::path> end = follow_route(path, [&](const fs::path& place) {
    return is_inside(place) ||
           std::ranges::any_of(bounds, [&](const fs::path& bound) { return config::is_within(bound, place); }) ||
           std::ranges::any_of(own, [&](const fs::path& known) { return passes_through(known, place); });
  });
  return end && std::ranges::any_of(bounds, [&](const fs::path& bound) { return config::is_content_of(*end, bound); });
}

}  // namespace shapeproof::data
