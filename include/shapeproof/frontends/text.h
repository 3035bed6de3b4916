#pragma once

#include <filesystem>
#include <string>

namespace shapeproof::config {

/// A text file as UTF-8 with LF line ends, whether it was saved with a BOM, CRLF or as UTF-16.
/// Throws ir::InputError.
std::string read_text(const std::filesystem::path& path);

}  // namespace shapeproof::config
