// Where a script's imports are looked up, beyond the folders that are declared.
#pragma once

#include "environment.h"

namespace shapeproof {

/// Real paths: the project's own packages under `src`, the environment's site folders, and its editable installs.
/// None is outside the project on the word of a tracked file. A declared folder with installed libraries takes the
/// environment's place. Throws ir::InputError.
std::vector<std::filesystem::path> find_libraries(const std::filesystem::path& script,
                                                  const std::filesystem::path& project_root,
                                                  const std::vector<std::filesystem::path>& declared,
                                                  const NamedProgram& program);

/// Whether pip has filled a folder, going by its name and by those in it.
bool has_packages(const std::filesystem::path& folder);

}  // namespace shapeproof
