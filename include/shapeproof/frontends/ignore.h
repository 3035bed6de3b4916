// What `.gitignore` files and `.git/info/exclude` cover. Git's index has no part in this.
#pragma once

#include <mutex>

#include "shapeproof/frontends/files.h"
#include "shapeproof/frontends/patterns.h"

namespace shapeproof::config {

/// The rules for the entries of one folder. Cheap to copy.
class IgnoreRules {
 public:
  /// Is told of an ignore file that cannot be read, and why. The rules then do without it.
  using Complaint = std::function<void(const std::filesystem::path&, const char* cause)>;

  /// The rules in a folder, where these are the rules of its parent.
  IgnoreRules inside(const Files& files, const std::filesystem::path& folder, const Complaint& complain = {}) const;

  /// Whether they cover an entry of their folder, given by its place.
  bool cover(const std::filesystem::path& place, bool is_folder) const;

 private:
  struct IgnoreFile {
    size_t prefix_length;  ///< Of the real path of its folder, with the slash after it.
    Patterns patterns{};
  };

  /// The later a file, the nearer it is and the more it counts.
  std::vector<std::shared_ptr<const IgnoreFile>> files_;
};

/// Answers for any path, and reads each folder's rules once. Threads may share it.
class Ignores {
 public:
  explicit Ignores(Files files = {}) : files_(std::move(files)) {}

  /// Whether the rules cover a path or a folder above it. Nothing need be there. Outside a git repository, they are
  /// read from the real folder `top` down, or else only in the path's own folder.
  bool cover(const std::filesystem::path& path, const std::filesystem::path& top = {}) const;

 private:
  /// Nothing if the folder itself is covered.
  const std::optional<IgnoreRules>& rules_in(const std::filesystem::path& folder,
                                             const std::filesystem::path& root) const;

  Files files_;
  mutable std::mutex mutex_;
  mutable std::map<std::pair<std::filesystem::path, std::filesystem::path>, std::optional<IgnoreRules>> known_;
};

inline bool is_ignored(const std::filesystem::path& path, const Files& files = {},
                       const std::filesystem::path& top = {}) {
  return Ignores(files).cover(path, top);
}

}  // namespace shapeproof::config
