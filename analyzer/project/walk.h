#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

namespace shapeproof {

struct Walk {
  struct Failure {
    std::filesystem::path path;
    std::string cause;
  };

  std::vector<std::filesystem::path> files{};  ///< In a fixed order, and spelled from the folder as it was given.
  std::vector<Failure> failures{};             ///< Folders that cannot be listed, and ignore files that cannot be read.
};

using PathTest = std::function<bool(const std::filesystem::path&)>;

/// The wanted files under a folder. Passes over hidden folders, links to folders, what git ignores and does not
/// track, and what is excluded. The folder itself was asked for, and so is entered in any case.
Walk walk(const std::filesystem::path& folder, const PathTest& is_wanted, const PathTest& is_excluded = {});

}  // namespace shapeproof
