#include <yaml-cpp/yaml.h>

#include "readers.h"
#include "shapeproof/ir/program.h"
#include "words.h"

namespace shapeproof::torch_build {
namespace {

size_t line_of(const YAML::Node& node) { return static_cast<size_t>(node.Mark().line) + 1; }

bool is_conda_torch(std::string_view spec) {
  if (const size_t channel = spec.find("::"); channel != std::string_view::npos) spec.remove_prefix(channel + 2);
  const std::string_view name = spec.substr(0, spec.find_first_of(" =<>!~["));
  return name == "pytorch" || name == "pytorch-gpu" || name == "pytorch-cpu";
}

std::vector<Pin> pins_in(const YAML::Node& dependencies) {
  std::vector<Pin> from_conda;
  std::vector<std::pair<size_t, std::string>> pip_lines;
  for (const YAML::Node& entry : dependencies) {
    if (entry.IsScalar() && is_conda_torch(entry.Scalar())) {
      from_conda.push_back(
          {.text = entry.Scalar(), .line = line_of(entry), .doubt = "conda's builds are not in the tables"});
    }
    if (!entry.IsMap() || !entry["pip"] || !entry["pip"].IsSequence()) continue;
    for (const YAML::Node& line : entry["pip"]) pip_lines.emplace_back(line_of(line), line.Scalar());
  }
  // pip leaves conda's torch in place if that meets its requirement.
  return from_conda.empty() ? pins_in_lines(pip_lines) : from_conda;
}

}  // namespace

std::vector<Pin> pins_in_conda_environment(const std::string& text) {
  try {
    const YAML::Node root = YAML::Load(text);
    if (!root.IsMap() || !root["dependencies"] || !root["dependencies"].IsSequence()) return {};
    return pins_in(root["dependencies"]);
  } catch (const YAML::Exception& error) {
    throw ir::InputError("line " + std::to_string(error.mark.line + 1) + ": " + error.msg);
  }
}

}  // namespace shapeproof::torch_build
