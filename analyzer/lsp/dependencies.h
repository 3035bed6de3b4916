#pragma once

#include <filesystem>
#include <map>
#include <vector>

namespace shapeproof::lsp {

/// The files and folders that a check has asked about, and how the disk had them.
class Dependencies {
 public:
  using Time = std::filesystem::file_time_type;

  Dependencies() = default;
  /// What was written after the check had `started` may have been read before that, and counts as changed.
  Dependencies(const std::vector<std::filesystem::path>& places, Time started);

  bool include(const std::filesystem::path& place) const;
  bool have_changed_on_disk() const;

 private:
  std::map<std::filesystem::path, Time> written_at_;
};

}  // namespace shapeproof::lsp
