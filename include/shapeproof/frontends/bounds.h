// What a check may read. A repository's files may be a stranger's, and may be links to anywhere.
#pragma once

#include <filesystem>
#include <vector>

namespace shapeproof::config {

struct Bounds {
  /// Real paths of the folders that are checked. A link in one must end in one, or in what is allowed.
  std::vector<std::filesystem::path> checked{};
  /// Real paths of what the user has opened to the checked files.
  std::vector<std::filesystem::path> allowed{};
  /// What the user named, as they spelled it. The links on the way there are theirs.
  std::vector<std::filesystem::path> named{};

  /// With the project of a file added: the git repository around it, or else `root`.
  Bounds around(const std::filesystem::path& file, const std::filesystem::path& root) const;

  /// Whether a path ends in what is checked or allowed. Git's own folder is part of neither.
  bool contain(const std::filesystem::path& path) const;
  /// Whether it may be read: they contain it, or no link of the project leads there and the user has named it.
  bool admit(const std::filesystem::path& path) const;
};

/// What to say after "is outside the project".
inline constexpr const char* kHowToAllow = "; --allow-read PATH lets it be read";

}  // namespace shapeproof::config
