// What the user declares, on the command line and in shapeproof.yaml.
#pragma once

#include "../project/privacy.h"
#include "../project/project.h"
#include "model_call.h"
#include "shapeproof/frontends/launch.h"
#include "shapeproof/frontends/pipeline.h"
#include "shapeproof/frontends/samples.h"
#include "shapeproof/frontends/torch_build.h"

namespace shapeproof {

struct PipelineName {
  std::string builtin{};  ///< Empty for a script of the user's.
  std::filesystem::path file{};
  std::string release{};
};

/// Reads `NAME`, `NAME@RELEASE` or `FILE.py`. Throws ir::InputError.
PipelineName parse_pipeline(const std::string& text);

struct Declarations {
  ir::DeclaredDims dims{};
  std::vector<torch_build::Gpu> gpus{};
  std::optional<shapeproof::pipeline::Capacity> capacity{};
  std::vector<std::string> overrides{};
  std::optional<PipelineName> pipeline{};
  std::optional<ModelCall> model_call{};     ///< It takes the place of any pipeline.
  std::optional<launch::Command> command{};  ///< What starts the script, if it is checked as a job.
  std::vector<std::filesystem::path> python_paths{};
  std::map<std::string, RuleLevel, std::less<>> rules{};
  std::vector<std::filesystem::path> data_paths{};
  std::vector<EffectRow> effects{};
  std::filesystem::path project_root{};  ///< A real path.
  config::Bounds bounds{};               ///< Only from the command line, so that no checked file can widen them.
  Consent consent{};                     ///< What the privacy of those bounds was made from.
  /// Copies share it, so that one run reads each dataset once.
  std::shared_ptr<data::Scanner> scanner = std::make_shared<data::Scanner>(data::Scanner::Options{});
};

/// The project around a path, with the names in its file checked. Throws ir::InputError.
Project open_project(const Files& files, const std::filesystem::path& path, const config::Bounds& bounds = {});

/// What holds for one file. Flags win over the project's file.
Declarations declarations_for(const std::filesystem::path& file, const Project& project, const Declarations& flags);

/// The files as the check of one of them may see them.
inline Files files_for(const std::filesystem::path& file, const Files& files, const Declarations& declared) {
  return files.within(declared.bounds.around(file, declared.project_root));
}

}  // namespace shapeproof
