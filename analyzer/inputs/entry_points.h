#pragma once

#include "declarations.h"

namespace shapeproof {

/// The files through which this one is checked: the configs whose `defaults:` bring it in, or that have a pipeline
/// of the user's if it is Python. The file itself if there are none.
std::vector<std::filesystem::path> entry_points_of(const Files& files, const std::filesystem::path& file);

/// A config file, and every config in its repository that brings it in, even as a part of a third. This takes a walk.
std::vector<std::filesystem::path> all_includers_of(const Files& files, const std::filesystem::path& file);

}  // namespace shapeproof
