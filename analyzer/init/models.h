// Finds a repository's models, and the inputs that they take.
#pragma once

#include "../inputs/declarations.h"
#include "shapeproof/frontends/pipeline.h"

namespace shapeproof {

struct FoundModel {
  std::filesystem::path file;
  pipeline::ModuleClass definition;
  /// The configs whose `_target_` it is, and the key of that section in each of them.
  std::vector<std::filesystem::path> configs{};
  std::string key{};
};

/// Tests, and libraries that are installed in the repository.
bool is_beside_the_point(const std::filesystem::path& path);

/// The classes that are no part of another. Those that a config names come first, and then those with the most parts.
std::vector<FoundModel> find_models(const std::filesystem::path& root, const Declarations& flags);

/// The first of the usual kinds of input with which a script, followed by a call of `model`, runs at two batch sizes.
/// A size that has only one working value is given as that.
std::optional<ModelInput> guess_input(const std::filesystem::path& script, const std::string& text,
                                      const std::filesystem::path& checked, const Declarations& declared);

}  // namespace shapeproof
