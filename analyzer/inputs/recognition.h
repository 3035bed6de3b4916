// Which files are for us, going by a quick look.
#pragma once

#include "declarations.h"

namespace shapeproof {

bool has_onnx_name(const std::filesystem::path& path);

/// Whether a folder walk should take a look at the file.
bool has_checkable_name(const std::filesystem::path& path);

/// Whether a file that was not named, but met in a folder, is worth opening.
bool is_plainly_ours(const Files& files, const std::filesystem::path& path, const Declarations& declared);

/// Whether it is of a kind that installs packages. Such a file has no sizes, but may pin torch.
bool holds_pins(const Files& files, const std::filesystem::path& path, const Declarations& declared);

}  // namespace shapeproof
