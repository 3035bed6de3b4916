// Finds the lines of a README or a Makefile that look like launch commands.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace shapeproof {

struct CommandLine {
  std::string text;  ///< On one line, without a prompt, a comment or a redirection.
  size_t line = 0;
  std::string folder{};       ///< Where the last `cd` before it leads.
  std::string placeholder{};  ///< The first word that the reader is meant to replace, such as `<data>`.
};

/// From Markdown, reStructuredText or plain text.
std::vector<CommandLine> commands_in_readme(std::string_view text);
std::vector<CommandLine> commands_in_makefile(std::string_view text);

}  // namespace shapeproof
