#pragma once

#include "project_file.h"

namespace shapeproof {

/// A folder tree, and what its `shapeproof.yaml` says about the files in it.
class Project {
 public:
  static constexpr std::string_view kFileName = "shapeproof.yaml";

  /// The project of the nearest `shapeproof.yaml` at or above a file or folder, up to its git root. Without one, a
  /// project with no settings at the git root, or else at the path's own folder.
  /// Throws ir::InputError, whose message starts with the path of `shapeproof.yaml`.
  static Project containing(const Files& files, const std::filesystem::path& path, const config::Bounds& bounds = {});

  /// These two are relative to the current folder if the given path was.
  const std::filesystem::path& root() const { return root_; }
  const std::optional<std::filesystem::path>& file() const { return file_; }

  /// The top level, then each entry of `overrides:` that covers the file.
  Settings settings_for(const std::filesystem::path& file) const;
  /// The pipelines that are checked by themselves, spelled from root().
  const std::vector<std::filesystem::path>& scripts() const { return content_.scripts; }
  /// One for each combination of each entry's matrix, in order.
  const std::vector<ListedJob>& jobs() const { return content_.jobs; }
  const std::vector<EffectRow>& effects() const { return content_.effects; }
  /// Whether `exclude:` covers a file or folder.
  bool excludes(const std::filesystem::path& path) const;

  /// The patterns of `files:`, and those of them that cover none of these files.
  const std::vector<WrittenName>& file_patterns() const { return content_.file_patterns; }
  std::vector<WrittenName> covering_none(std::vector<WrittenName> patterns,
                                         const std::vector<std::filesystem::path>& files) const;

  /// Of every section, so that the caller can check the names in those that cover no file too.
  std::vector<Settings> all_settings() const;

 private:
  /// The path as patterns see it. Empty for the root, and for what is outside it.
  std::string from_root(const std::filesystem::path& path) const;

  std::filesystem::path root_;
  std::filesystem::path real_root_;
  std::optional<std::filesystem::path> file_;
  ProjectFile content_;
};

}  // namespace shapeproof
