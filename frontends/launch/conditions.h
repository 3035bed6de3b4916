#pragma once

#include <span>

#include "expansion.h"

namespace shapeproof::launch {

/// What `test` says of these words. Nothing if that is not known.
std::optional<bool> holds(std::span<const Expanded> words, const std::filesystem::path& folder, const Files& files);

}  // namespace shapeproof::launch
