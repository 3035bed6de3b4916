// What a check may read. A repository's files may be a stranger's, and may be links to anywhere.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <vector>

namespace shapeproof::config {

/// What may be taken from a file. Text may end up in a report.
enum class Access : uint8_t { Nothing, Sizes, Text };

/// Who asks for a file. The checker opens only files of the kinds that it checks, and a checked program any at all.
enum class Asker : uint8_t { Checker, Program };

/// Decides the access to a path, given the real root of the project that it ends in. That is empty if it ends in none.
using Privacy = std::function<Access(const std::filesystem::path& path, const std::filesystem::path& root, Asker)>;

struct Bounds {
  /// Real paths of the folders that are checked. A link in one must end in one, or in what is allowed.
  std::vector<std::filesystem::path> checked{};
  /// Real paths of what the user has opened to the checked files.
  std::vector<std::filesystem::path> allowed{};
  /// What the user named, as they spelled it. The links on the way there are theirs.
  std::vector<std::filesystem::path> named{};
  Privacy privacy{};
  /// With `--base`, whether that revision has a file at this path.
  std::function<bool(const std::filesystem::path&)> base_has{};
  Asker asker = Asker::Checker;

  /// With the project of a file added: the git repository around it, or else `root`.
  Bounds around(const std::filesystem::path& file, const std::filesystem::path& root) const;

  /// Whether a path ends in what is checked or allowed. Git's own folder is part of neither.
  bool contain(const std::filesystem::path& path) const;
  /// Whether it may be read: they contain it, or no link of the project leads there and the user has named it.
  /// A program gets only what they contain.
  bool admit(const std::filesystem::path& path) const;
  /// What may be taken from a file that they admit.
  Access access(const std::filesystem::path& path) const;
};

/// What to say of a file that is outside the project, or private.
inline constexpr const char* kHowToAllow = "; --allow-read PATH lets it be read";

}  // namespace shapeproof::config
