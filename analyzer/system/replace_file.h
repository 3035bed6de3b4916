#pragma once

#include <filesystem>
#include <string_view>

namespace shapeproof {

/// Gives a file new content in one step, keeping its permissions: whatever happens, it is wholly old or wholly new.
/// A link is followed. Throws std::system_error.
void replace_file(const std::filesystem::path& path, std::string_view bytes);

}  // namespace shapeproof
