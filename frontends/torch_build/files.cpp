// Picks the reader by a file's name, as the installers do.
#include "readers.h"
#include "shapeproof/frontends/text.h"
#include "shapeproof/ir/program.h"
#include "words.h"

namespace shapeproof::torch_build {
namespace {

struct PinReader {
  std::vector<Pin> (*read)(const std::string&) = nullptr;
  size_t most_mebibytes = 0;
};

PinReader reader_for(const std::filesystem::path& path) {
  const std::string name = lowered(path.filename().string());
  if (name == "pyproject.toml") return {pins_in_pyproject, 1};
  if (name.ends_with(".ipynb")) return {pins_in_notebook, 64};
  if (name.ends_with(".txt") && (contains(name, "requirements") || path.parent_path().filename() == "requirements"))
    return {pins_in_requirements, 4};
  if (name.starts_with("environment") && (name.ends_with(".yml") || name.ends_with(".yaml")))
    return {pins_in_conda_environment, 1};
  return {};
}

}  // namespace

bool may_hold_pins(const std::filesystem::path& path) { return reader_for(path).read != nullptr; }

std::vector<Pin> find_pins(const std::filesystem::path& path, const std::string& text) {
  constexpr size_t kLongestQuoted = 4096;
  const auto [read, most_mebibytes] = reader_for(path);
  if (!read) return {};
  if (text.size() > most_mebibytes << 20) throw ir::InputError("it is over " + std::to_string(most_mebibytes) + " MiB");
  std::vector<Pin> pins = read(text);
  for (Pin& pin : pins) {
    const std::string_view line = config::line_of(text, pin.line);
    if (line.size() > kLongestQuoted) continue;
    pin.source_line = line;
    const size_t exact = pin.source_line.find(pin.text);
    const size_t start = exact != std::string::npos ? exact : pin.source_line.find("torch");
    if (start != std::string::npos) pin.column += config::count_code_points(line.substr(0, start));
  }
  return pins;
}

}  // namespace shapeproof::torch_build
