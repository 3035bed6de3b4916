#include "declarations.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <ranges>

#include "../report/rules.h"
#include "shapeproof/frontends/paths.h"
#include "shapeproof/frontends/pipeline.h"
#include "shapeproof/frontends/spelling.h"

namespace shapeproof {
namespace {

std::string_view nearest(std::string_view name, const std::vector<std::string_view>& known) {
  return std::ranges::min(known, {}, [&](std::string_view other) { return spelling_difference(name, other); });
}

torch_build::Gpu gpu_named(const std::string& name) {
  const std::optional<torch_build::Gpu> gpu = torch_build::find_gpu(name);
  if (!gpu) throw ir::InputError("no GPU '" + name + "' is known; give its compute capability, such as 8.6");
  return *gpu;
}

/// Of the smallest whose name tells.
std::optional<pipeline::Capacity> capacity_of(const std::vector<torch_build::Gpu>& gpus) {
  std::optional<pipeline::Capacity> least;
  for (const torch_build::Gpu& gpu : gpus) {
    const std::optional<int64_t> bytes = torch_build::memory_of(gpu);
    if (bytes && (!least || *bytes < least->bytes)) least = {*bytes, "the GPU " + gpu.name, true};
  }
  return least;
}

PipelineName pipeline_chosen(const PipelineChoice& choice) {
  return choice.file.empty() ? parse_pipeline(choice.name.text) : PipelineName{.file = choice.file};
}

void require_rule(const std::string& name) {
  const std::vector<std::string_view> rules = rule_names();
  if (std::ranges::find(rules, name) == rules.end())
    throw ir::InputError(fmt::format("there is no rule '{}'; did you mean '{}'?", name, nearest(name, rules)));
}

}  // namespace

PipelineName parse_pipeline(const std::string& text) {
  if (text.ends_with(".py")) return {.file = text};
  const size_t at = text.find('@');
  PipelineName name{.builtin = text.substr(0, at), .release = at == std::string::npos ? "" : text.substr(at + 1)};
  const std::vector<std::string_view> names = pipeline::builtin_names();
  if (std::ranges::find(names, name.builtin) == names.end())
    throw ir::InputError(
        fmt::format("there is no pipeline '{}'; did you mean '{}'?", name.builtin, nearest(name.builtin, names)));
  if (at == std::string::npos) return name;
  const std::vector<std::string> releases = pipeline::Script(name.builtin).outline().releases;
  if (releases.empty()) throw ir::InputError(name.builtin + " models only one release, so leave out the @");
  if (std::ranges::find(releases, name.release) == releases.end())
    throw ir::InputError(fmt::format("the releases of {} are {}", name.builtin, fmt::join(releases, " and ")));
  return name;
}

Project open_project(const Files& files, const std::filesystem::path& path, const config::Bounds& bounds) {
  Project project = Project::containing(files, path, bounds);
  const auto at_line = [&](size_t line, const auto& check) {
    try {
      check();
    } catch (const ir::InputError& error) {
      throw ir::InputError(fmt::format("{}: line {}: {}", project.file().value_or("").string(), line, error.what()));
    }
  };
  for (const Settings& settings : project.all_settings()) {
    for (const WrittenName& gpu : settings.gpus) at_line(gpu.line, [&] { gpu_named(gpu.text); });
    for (const auto& rule : settings.rules) at_line(rule.second.line, [&] { require_rule(rule.first); });
    if (const auto& choice = settings.pipeline) at_line(choice->name.line, [&] { pipeline_chosen(*choice); });
  }
  try {
    std::ranges::for_each(project.effects(), python::check_formulas);
  } catch (const ir::InputError& error) {
    throw ir::InputError(fmt::format("{}: {}", project.file().value_or("").string(), error.what()));
  }
  return project;
}

Declarations declarations_for(const std::filesystem::path& file, const Project& project, const Declarations& flags) {
  const Settings settings = project.settings_for(file);
  Declarations all = flags;
  for (const auto& [name, range] : settings.dims) {
    if (!flags.dims.contains(ir::without_sample(name))) all.dims.emplace(name, range);
  }
  for (const WrittenName& gpu : settings.gpus) {
    if (flags.gpus.empty()) all.gpus.push_back(gpu_named(gpu.text));
  }
  if (!all.capacity && settings.memory) all.capacity = {*settings.memory, "`memory` in shapeproof.yaml"};
  if (!all.capacity) all.capacity = capacity_of(all.gpus);
  if (!all.pipeline && settings.pipeline) all.pipeline = pipeline_chosen(*settings.pipeline);
  all.python_paths.insert(all.python_paths.begin(), project.root());
  std::ranges::copy(settings.python_paths, std::back_inserter(all.python_paths));
  all.rules = settings.rules;
  all.effects = project.effects();
  if (all.data_paths.empty()) all.data_paths = settings.data_paths;
  all.project_root = config::real_path(project.root());
  return all;
}

}  // namespace shapeproof
