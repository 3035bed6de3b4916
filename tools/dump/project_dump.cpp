// Prints as JSON the project of a folder and the files that a walk finds in it, each with its settings, for the tests.
//
//   project_dump FOLDER [EXTENSION]
#include <iostream>
#include <nlohmann/json.hpp>

#include "analyzer/project/project.h"
#include "analyzer/project/walk.h"

namespace {

namespace fs = std::filesystem;
using Json = nlohmann::ordered_json;
using namespace shapeproof;

Json describe(const Settings& settings) {
  constexpr std::array kLevels{"off", "warning", "error"};
  Json json = Json::object();
  for (const auto& [name, range] : settings.dims)
    json["dims"][name] = {range.lo, range.hi, settings.dim_lines.at(name)};
  for (const auto& [name, line] : settings.gpus) json["gpus"][name] = line;
  if (const auto& choice = settings.pipeline) json["pipeline"] = {choice->name.text, choice->file, choice->name.line};
  for (const fs::path& folder : settings.python_paths) json["python-path"].push_back(folder);
  for (const auto& [name, rule] : settings.rules)
    json["rules"][name] = {kLevels.at(static_cast<size_t>(rule.level)), rule.line};
  return json;
}

}  // namespace

int main(int argc, char** argv) try {
  const std::vector<std::string> arguments(argv + 1, argv + argc);
  const Project project = Project::containing({}, arguments.at(0));
  const Walk found = walk(
      arguments[0], [&](const fs::path& file) { return arguments.size() == 1 || file.extension() == arguments[1]; },
      [&](const fs::path& path) { return project.excludes(path); });
  Json json{{"root", project.root()}, {"files", Json::object()}, {"failures", Json::object()}};
  for (const fs::path& file : found.files) json["files"][file.string()] = describe(project.settings_for(file));
  for (const auto& [path, cause] : found.failures) json["failures"][path.string()] = cause;
  std::cout << json << '\n';
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
