#include "draft.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstring>
#include <ranges>

#include "shapeproof/frontends/paths.h"
#include "yaml_text.h"

namespace shapeproof {
namespace {

namespace fs = std::filesystem;

constexpr size_t kMaxOthersShown = 5;

/// Without a slash at the end.
std::string path_from(const fs::path& root, const fs::path& path) {
  const auto whole = [](const fs::path& part) {
    return (fs::current_path() / part / "").lexically_normal().parent_path();
  };
  return whole(path).lexically_relative(whole(root));
}

std::string pattern_for(const std::string& path) {
  std::string pattern = path.find('/') == std::string::npos ? "/" : "";
  for (const char letter : path) (pattern += std::strchr("*?[\\!#", letter) ? "\\" : "") += letter;
  return yaml_text(pattern);
}

/// Up to the line that builds `model`.
std::string opening_of(const FoundModel& model, const std::string& module) {
  const pipeline::ModuleClass& definition = model.definition;
  std::string text =
      fmt::format(R"("""Builds {} and calls it once, for shapeproof to check at every size.""")", definition.name) +
      "\n\n";
  if (!model.configs.empty()) {
    std::string section = "config";
    for (const auto part : std::views::split(model.key, '.'))
      section += fmt::format("[{:?}]", std::string(part.begin(), part.end()));
    return text +
           "import torch\nfrom hydra.utils import instantiate\nfrom shapeproof import config, dim, tensor, "
           "unknown\n\n" +
           "model = instantiate(" + section + ")\n";
  }
  const bool is_spellable = module.find_first_of("- ") == std::string::npos && pipeline::is_expression(module);
  text += is_spellable ? "" : "from importlib import import_module\n\n";
  text += "import torch\nfrom shapeproof import dim, tensor, unknown\n\n";
  text += is_spellable ? fmt::format("from {} import {}\n\n", module, definition.name)
                       : fmt::format("{1} = import_module({0:?}).{1}\n\n", module, definition.name);
  std::vector<std::string> arguments;
  arguments.reserve(definition.arguments.size());
  for (const std::string& name : definition.arguments) arguments.push_back(name + "=...");
  if (!arguments.empty())
    text += fmt::format("unknown(\"give {} its arguments, and delete this line\")\n", definition.name);
  return text + fmt::format("model = {}({})\n", definition.name, fmt::join(arguments, ", "));
}

/// A starting point should pass the user's linter.
std::string without_unused_imports(std::string text) {
  const auto drop = [&](std::string_view use, std::string_view import) {
    if (text.find(use) == std::string::npos) text.erase(text.find(import), import.size());
  };
  drop("unknown(", ", unknown");
  drop("torch.", "import torch\n");
  return text;
}

std::string settings_for(const fs::path& root, const FoundModel& model, const std::vector<fs::path>& folders,
                         const ModelInput& input) {
  std::string text = folders.empty() ? "version: 1\n" : "version: 1\npython-path:\n";
  for (const fs::path& folder : folders) text += "  - " + yaml_text(path_from(root, folder)) + "\n";
  text += "# A break within the sizes that you declare is an error; one beyond them is not reported.\n# dims:\n";
  for (const std::string& size : input.sizes) {
    if (!std::isdigit(static_cast<unsigned char>(size[0]))) text += fmt::format("#   {}: 1..512\n", size);
  }
  if (model.configs.empty()) return text + fmt::format("scripts:\n  - {}\n", Draft::kPipelineName);
  text += fmt::format("overrides:\n  - pipeline: {}\n    files:\n", Draft::kPipelineName);
  for (const fs::path& config : model.configs) text += "      - " + pattern_for(path_from(root, config)) + "\n";
  return text;
}

Draft draft_for(const fs::path& root, const FoundModel& model, const Declarations& flags) {
  const Importable file = importable_as({}, model.file);
  const std::string home = path_from(root, file.folder);
  std::vector<fs::path> folders;
  if (home != "." && !home.starts_with("..")) folders.push_back(file.folder);

  Draft draft{.pipeline = opening_of(model, file.module)};
  const fs::path script = root / Draft::kPipelineName;
  const auto guess = [&]() -> std::optional<ModelInput> {
    Declarations declared{.python_paths = {root}, .project_root = config::real_path(root), .bounds = flags.bounds};
    declared.python_paths.insert(declared.python_paths.end(), folders.begin(), folders.end());
    if (model.definition.inputs.size() != 1) return std::nullopt;
    return guess_input(script, draft.pipeline, model.configs.empty() ? script : model.configs[0], declared);
  };
  const std::optional<ModelInput> input = guess();

  draft.remarks.push_back(fmt::format("The model is {}, in {}.", model.definition.name, path_from(root, model.file)));
  const std::vector<ModelInput> inputs(model.definition.inputs.size(), input.value_or(parse_input("batch,features")));
  if (input) {
    draft.remarks.push_back(fmt::format("It runs on an input of shape [{}].", fmt::join(input->sizes, ", ")));
  } else {
    draft.pipeline += fmt::format("unknown(\"give the shapes of {}, and delete this line\")\n",
                                  fmt::join(model.definition.inputs, ", "));
    draft.remarks.push_back(
        fmt::format("{} has lines for you to fill in; until then the verdict is unknown.", Draft::kPipelineName));
  }
  draft.pipeline = without_unused_imports(draft.pipeline + "model(" + arguments_text(inputs) + ")\n");
  draft.settings = settings_for(root, model, folders, inputs[0]);
  return draft;
}

}  // namespace

Draft draft_project(const fs::path& root, const std::vector<FoundModel>& models, const Declarations& flags) {
  Draft draft = models.empty() ? Draft{"version: 1\n# dims:\n#   batch: 1..64\n",
                                       "",
                                       {"No class with a `forward` method was found, so there is no pipeline."}}
                               : draft_for(root, models[0], flags);
  std::vector<std::string> others;
  for (size_t i = 1; i < std::min(models.size(), kMaxOthersShown + 1); ++i) others.push_back(models[i].definition.name);
  if (!others.empty())
    draft.remarks.push_back(fmt::format("Other models: {}{}.", fmt::join(others, ", "),
                                        models.size() > others.size() + 1 ? " and more" : ""));
  return draft;
}

}  // namespace shapeproof
