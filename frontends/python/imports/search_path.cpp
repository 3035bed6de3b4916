// The folders in which modules are looked up: what we make of the declared ones, and of a program's own `sys.path`.
#include "shapeproof/frontends/paths.h"
#include "sources.h"

namespace shapeproof::python {
namespace {

namespace fs = std::filesystem;

/// Stands for Python's own library in `sys.path`. It is never read.
constexpr std::string_view kStandardFolder = "/usr/lib/python3.12";
constexpr size_t kRoot = 1;

fs::path real_folder(const fs::path& path) { return config::real_path(path.empty() ? "." : path); }

}  // namespace

bool Sources::is_script_in_package() const {
  return start_ == Start::Guessed && folders_.size() > kRoot && disk_.is_file(folders_[0] / "__init__.py") &&
         real_folder(folders_[0]) != real_folder(folders_[kRoot]);
}

bool Sources::is_in_project(const fs::path& folder) const {
  if (folder == folders_.at(0)) return true;
  if (folders_.size() <= kRoot || !config::is_within(real_folder(folder), real_folder(folders_[kRoot]))) return false;
  const auto is_record = [](const fs::path& entry) { return entry.extension() == ".dist-info"; };
  return folder == folders_[kRoot] || (real_folder(folder).filename() != "site-packages" &&
                                       std::ranges::none_of(disk_.list_folders(folder), is_record));
}

/// We look in the project's root for want of better, but Python does so only if the script lies there.
std::vector<Sources::Stop> Sources::usual_route() const {
  std::vector<Stop> route;
  route.reserve(folders_.size());
  for (size_t at = 0; at < folders_.size(); ++at)
    route.push_back({folders_[at], at == kRoot ? Rank::Last : Rank::First});
  if (is_script_in_package()) {
    route[0].rank = Rank::Unlikely;
    std::swap(route[0], route[kRoot]);
  }
  return route;
}

const std::vector<Sources::Stop>& Sources::route() {
  if (!route_) route_ = usual_route();
  return *route_;
}

std::vector<std::string> Sources::initial_path() const {
  std::vector<std::string> path;
  for (size_t at = 0; at < folders_.size(); ++at) {
    if (at != kRoot) path.push_back(real_folder(folders_[at]));
  }
  path.emplace_back(kStandardFolder);
  return path;
}

std::optional<fs::path> Sources::admitted(const fs::path& path) const {
  if (folders_.empty() || path.native().find('\0') != std::string::npos) return std::nullopt;
  const fs::path real = real_folder(path);
  if (real.empty()) return std::nullopt;
  for (const fs::path& folder : folders_) {
    if (real == real_folder(folder)) return folder;
  }
  // A declared folder that is a link out of the project is refused when it is read.
  const auto holds_it = [&](const fs::path& folder) {
    return config::is_content_of(real, real_folder(folder)) && disk_.refusal(folder / "__init__.py").empty();
  };
  if (!disk_.bounds_for(folders_[0] / "__main__.py").contain(real) && std::ranges::none_of(folders_, holds_it))
    return std::nullopt;
  return folders_[0].is_absolute() ? real : real.lexically_proximate(real_folder({}));
}

std::vector<Sources::Stop> Sources::route_along(const std::vector<std::string>& path) {
  std::vector<Stop> route;
  const bool is_in_package = is_script_in_package();
  Rank rank = Rank::First;
  for (auto entry = path.begin(); entry != path.end(); ++entry) {
    if (*entry == kStandardFolder) {
      rank = Rank::Last;
    } else if (is_in_package && *entry == real_folder(folders_[0]) && std::count(entry, path.end(), *entry) == 1) {
      route.insert(route.end(), {{folders_[kRoot], Rank::Last}, {folders_[0], Rank::Unlikely}});
    } else if (const std::optional<fs::path> folder = admitted(*entry); folder && disk_.is_folder(*folder)) {
      route.push_back({*folder, rank});
    } else {
      is_path_followed_ = false;
    }
  }
  if (folders_.size() > kRoot) route.push_back({folders_[kRoot], Rank::Last});
  return route;
}

bool Sources::follow_path(const SysPath& path, const std::function<bool(const std::string&)>& is_imported) {
  if (path == path_) return is_path_followed_;
  path_ = path;
  is_path_followed_ = true;
  const bool is_usual = !path || *path == initial_path();
  if (is_usual && !has_strayed_) return true;
  route_ = is_usual ? usual_route() : route_along(*path);
  has_strayed_ = path.has_value();
  // A package stays where it was found.
  const auto may_move = [&](const auto& entry) { return !is_imported(entry.first.substr(0, entry.first.find('.'))); };
  std::erase_if(places_, may_move);
  std::erase_if(hiding_, may_move);
  std::erase_if(modules_, may_move);
  return is_path_followed_;
}

}  // namespace shapeproof::python
