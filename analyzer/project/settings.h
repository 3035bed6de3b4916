// What `shapeproof.yaml` declares, as plain data.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "shapeproof/ir/workspace.h"

namespace shapeproof {

/// A name that only the caller can judge, with the line of `shapeproof.yaml` to report if it is unknown.
struct WrittenName {
  std::string text;
  size_t line = 0;
};

struct RuleLevel {
  enum class Level : uint8_t { Off, Warning, Error };

  Level level = Level::Off;
  size_t line = 0;
};

struct PipelineChoice {
  WrittenName name;
  std::filesystem::path file{};  ///< Empty for a built-in pipeline.
};

/// Paths are spelled from the project's root(), and lie inside it.
struct Settings {
  ir::DeclaredDims dims{};
  std::map<std::string, size_t, std::less<>> dim_lines{};
  std::vector<WrittenName> gpus{};
  std::optional<int64_t> memory{};  ///< In bytes.
  std::optional<PipelineChoice> pipeline{};
  std::vector<std::filesystem::path> python_paths{};
  std::vector<std::filesystem::path> data_paths{};
  std::map<std::string, RuleLevel, std::less<>> rules{};
};

/// The bytes of a size such as `24GiB` or `1.5 GB`.
std::optional<int64_t> parse_memory(std::string_view text);

}  // namespace shapeproof
