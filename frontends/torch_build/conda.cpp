#include "readers.h"
#include "requirement.h"
#include "shapeproof/frontends/config.h"

namespace shapeproof::torch_build {
namespace {

bool is_conda_torch(std::string_view spec) {
  if (const size_t channel = spec.find("::"); channel != std::string_view::npos) spec.remove_prefix(channel + 2);
  const std::string_view name = spec.substr(0, spec.find_first_of(" =<>!~["));
  return name == "pytorch" || name == "pytorch-gpu" || name == "pytorch-cpu";
}

std::vector<config::NodePtr> list_at(const config::NodePtr& map, std::string_view key) {
  const config::NodePtr list = config::find(map, key);
  return list ? list->items : std::vector<config::NodePtr>{};
}

}  // namespace

std::vector<Pin> pins_in_conda_environment(const std::string& text) {
  const std::filesystem::path name = "environment.yml";
  const config::NodePtr root = config::load_verbatim(Files().with_text(name, text), name).root;
  std::vector<Pin> from_conda;
  std::vector<std::pair<size_t, std::string>> pip_lines;
  for (const config::NodePtr& entry : list_at(root, "dependencies")) {
    if (is_conda_torch(entry->text))
      add_pin(from_conda,
              {.text = entry->text, .line = entry->span.line, .doubt = "conda's builds are not in the tables"});
    for (const config::NodePtr& line : list_at(entry, "pip")) pip_lines.emplace_back(line->span.line, line->text);
  }
  // pip leaves conda's torch in place if that meets its requirement.
  return from_conda.empty() ? pins_in_lines(pip_lines) : from_conda;
}

}  // namespace shapeproof::torch_build
