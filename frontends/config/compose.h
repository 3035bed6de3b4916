#pragma once

#include "override.h"

namespace shapeproof::config {

/// Reads a YAML file and merges in its `defaults:` as Hydra does. Marks the overrides that choose a group's option.
/// Throws ir::InputError.
Document compose(const Files& files, const std::filesystem::path& path, std::vector<Override>& overrides,
                 Reading& reading);

}  // namespace shapeproof::config
