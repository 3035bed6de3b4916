#pragma once

#include "declarations.h"

namespace shapeproof {

/// The files through which this one is checked: the configs whose `defaults:` bring it in, or that have a pipeline
/// of the user's if it is Python. The file itself if there are none.
std::vector<std::filesystem::path> readers_of(const Files& files, const std::filesystem::path& file);

}  // namespace shapeproof
