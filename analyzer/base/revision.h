// The merge base of a git revision, seen as a difference from the work tree. Nothing is written.
#pragma once

#include <mutex>
#include <optional>

#include "shapeproof/frontends/files.h"

namespace shapeproof {

/// Lines of a file that differ from the base. Either side may have none.
struct Hunk {
  std::filesystem::path place;
  size_t first_line;  ///< From 1. With no lines added, the line that follows those removed.
  size_t count;
  std::vector<std::string> removed;
};

class Revision {
 public:
  /// For the repository that holds the paths. Throws ir::InputError, with what to do about it.
  Revision(const std::string& ref, const std::vector<std::filesystem::path>& paths);

  /// As they were on the base.
  const Files& files() const { return files_; }
  /// The places that may differ: files that are new, edited or gone, and nested repositories.
  const std::vector<std::filesystem::path>& changes() const { return changes_; }
  /// Git lists a file that was only touched, too.
  bool differs(const std::filesystem::path& place) const;

  /// Where a file was on the base. Nothing if it is new.
  std::optional<std::filesystem::path> former_path(const std::filesystem::path& path) const;
  /// For one of changes(). None if it is gone, or is not text.
  std::vector<Hunk> hunks(const std::filesystem::path& place) const;

 private:
  /// Runs a git command that looks at the work tree.
  std::string compare(std::vector<std::string> arguments, const std::string& input = "") const;
  void read_tracked(const std::string& commit, Files::StandIns& stand_ins);
  std::vector<std::filesystem::path> lacking_in(const std::string& commit,
                                                std::vector<std::filesystem::path> places) const;

  std::filesystem::path root_;
  std::vector<std::string> filters_off_;
  Files files_;
  std::vector<std::filesystem::path> changes_;
  // A deleted file moves from the first to the second once a new one is found to be like it.
  mutable std::vector<std::filesystem::path> deleted_;
  mutable std::map<std::filesystem::path, std::filesystem::path> renamed_from_;
  std::unique_ptr<std::mutex> renames_mutex_ = std::make_unique<std::mutex>();
};

}  // namespace shapeproof
