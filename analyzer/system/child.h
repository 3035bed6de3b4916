// Runs another program under limits, so that nothing that it does can take the checker with it.
#pragma once

#include <chrono>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace shapeproof {

struct ChildLimits {
  std::chrono::milliseconds time{120'000};
  int64_t megabytes = 8192;               ///< Resident, since CUDA reserves far more address space than it uses.
  size_t output_bytes = size_t{1} << 20;  ///< What it prints beyond this is dropped.
};

struct ChildResult {
  std::string trouble{};  ///< Why it did not end by itself. Empty if it did.
  int status = 0;
  std::string output{};
  std::string errors{};
};

/// Passes over the relative entries of PATH, which would run a program from the project that is being checked.
std::optional<std::filesystem::path> find_on_path(const std::filesystem::path& name);

/// A program's name without a slash is looked up with find_on_path(). Each of `variables` is `NAME=VALUE`.
ChildResult run_child(const std::filesystem::path& program, std::vector<std::string> arguments,
                      const std::string& input, const ChildLimits& limits, std::vector<std::string> variables = {});

}  // namespace shapeproof
