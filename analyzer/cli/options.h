#pragma once

#include <filesystem>
#include <stdexcept>

#include "../commands.h"

namespace shapeproof {

struct UsageError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

struct Options {
  enum class Command : uint8_t { Check, Explain, Shapes, Pipelines };

  Command command = Command::Check;
  std::vector<std::filesystem::path> paths;
  Declarations declared;
  std::vector<VaryRequest> varied;
  FollowUp follow_up;
  std::filesystem::path repro_file;
  std::filesystem::path replay_file;
  std::string format = "text";
  bool is_strict = false;
};

/// Empty after printing the help or the version. Throws UsageError.
std::optional<Options> parse_options(int argc, char** argv);

}  // namespace shapeproof
