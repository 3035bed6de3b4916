#pragma once

#include <filesystem>
#include <stdexcept>

#include "../commands/commands.h"

namespace shapeproof {

struct UsageError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

struct Options {
  enum class Command : uint8_t { Check, Explain, Shapes, Pipelines, Init, Lsp, Completions };
  /// A report that goes to a file too.
  struct Output {
    std::string format;
    std::filesystem::path file;
  };

  Command command = Command::Check;
  std::vector<std::filesystem::path> paths;
  launch::Words typed;                    ///< After `--`.
  std::vector<launch::Command> commands;  ///< What those words start. The paths are then their scripts.
  Declarations declared;
  std::string base;
  std::vector<Output> outputs;
  std::vector<VaryRequest> varied;
  FollowUp follow_up;
  std::filesystem::path repro_file;
  std::filesystem::path replay_file;
  std::string format = "text";
  size_t jobs = 0;
  int client_process = 0;
  bool is_strict = false;
  bool allows_empty = false;
  bool should_fix = false;
};

/// Empty after printing the help, the version or a completion script. Throws UsageError.
std::optional<Options> parse_options(int argc, char** argv);

}  // namespace shapeproof
