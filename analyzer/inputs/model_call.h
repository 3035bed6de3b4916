// The pipeline that `--build` and `--input` stand for.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "shapeproof/frontends/files.h"

namespace shapeproof {

struct ModelInput {
  std::string keyword{};             ///< Empty for a positional argument.
  std::vector<std::string> sizes{};  ///< Arithmetic on numbers and dims.
  std::string dtype{};               ///< As in `torch.NAME`. Empty for the default.
};

struct ModelCall {
  std::string build;  ///< A Python expression.
  std::vector<ModelInput> inputs{};
};

/// Reads `[KEYWORD=]SIZE,...[:DTYPE]`. Throws ir::InputError.
ModelInput parse_input(std::string_view text);

/// The arguments of the model's call, as Python.
std::string arguments_text(const std::vector<ModelInput>& inputs);

/// How a Python file is imported: the nearest folder above it that is no package, and its name from there.
struct Importable {
  std::filesystem::path folder;
  std::string module;
};
Importable importable_as(const Files& files, const std::filesystem::path& file);

/// A script that is on no disk.
struct GeneratedScript {
  std::filesystem::path path;
  std::string text;
};

/// `build` sees the names of a Python file, or for a config Hydra's `instantiate`. Throws ir::InputError.
GeneratedScript script_for(const ModelCall& call, const Files& files, const std::filesystem::path& checked);

}  // namespace shapeproof
