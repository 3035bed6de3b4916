#pragma once

#include <filesystem>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

namespace shapeproof {

/// What git tracks. Each repository is asked once, when it first matters. Threads may share this.
class Tracked {
 public:
  /// Whether the repository around a place tracks it, or anything under it. Nothing if git cannot say.
  std::optional<bool> has(const std::filesystem::path& place) const;
  /// Whether a path may go through a tracked link, so that whoever committed that has chosen where it leads.
  bool has_link_on(const std::filesystem::path& path) const;

 private:
  using SortedPaths = std::vector<std::string>;

  mutable std::mutex mutex_;
  mutable std::map<std::filesystem::path, std::optional<SortedPaths>> by_repository_;
};

}  // namespace shapeproof
