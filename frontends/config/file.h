#pragma once

#include "shapeproof/frontends/config.h"

namespace shapeproof::config {

/// A file of any other name is read as YAML.
/// Reads a file that is not too large to be a config. Throws ir::InputError.
std::shared_ptr<const File> read_file(const Files& files, const std::filesystem::path& path);

/// Throws ir::InputError if it is too large.
void require_config_size(size_t bytes, bool is_json);

}  // namespace shapeproof::config
