// Asking the git program, which knows every kind of clone.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace shapeproof {

/// What git prints. It runs no hook and no file monitor. Throws ir::InputError.
std::string run_git(const std::filesystem::path& root, std::vector<std::string> arguments,
                    const std::string& input = "", const std::vector<std::string>& variables = {});

}  // namespace shapeproof
