// Completion scripts, written from the parser's own list of options so that they cannot fall behind.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace shapeproof {

struct CommandOutline {
  struct Option {
    enum class Takes : uint8_t { Nothing, Word, File, Folder };

    std::string name;  ///< Without its dashes. Empty for a positional argument.
    std::string help;
    Takes takes;
    std::vector<std::string> choices{};
  };

  std::string name;
  std::string help;
  std::vector<Option> options{};
};

using Takes = CommandOutline::Option::Takes;

std::vector<std::string> shell_names();
std::string completion_script(const std::string& shell, const std::vector<CommandOutline>& commands);

}  // namespace shapeproof
