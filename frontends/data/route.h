// Follows a stranger's path without looking at anything out of bounds, since even a failed stat tells something.
#pragma once

#include <filesystem>
#include <span>

namespace shapeproof::data {

/// Whether a path ends in one of `bounds`, which are real paths, and passes on its way only through them, the folders
/// above them, and the places that the user's `own` paths pass through. False if it cannot be resolved.
bool stays_within(const std::filesystem::path& path, std::span<const std::filesystem::path> bounds,
                  std::span<const std::filesystem::path> own = {});

}  // namespace shapeproof::data
