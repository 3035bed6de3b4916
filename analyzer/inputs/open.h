// From a file and what is declared for it to an Input. Both functions throw ir::InputError.
#pragma once

#include "declarations.h"
#include "input.h"

namespace shapeproof {

/// Nothing if no front end recognises the file.
std::optional<Input> open_input(const Files& all, const std::filesystem::path& path, const Declarations& declared);

/// For explain and shapes: opens a file in its project, and refuses one that nothing recognises.
Input open_named(const std::filesystem::path& path, const Declarations& flags);

}  // namespace shapeproof
