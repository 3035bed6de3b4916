// Picks the reader by a file's name, as the installers do.
#include "readers.h"
#include "words.h"

namespace shapeproof::torch_build {
namespace {

using Reader = std::vector<Pin> (*)(const std::string&);

Reader reader_for(const std::filesystem::path& path) {
  const std::string name = lowered(path.filename().string());
  if (name == "pyproject.toml") return pins_in_pyproject;
  if (name.ends_with(".ipynb")) return pins_in_notebook;
  if (name.ends_with(".txt") && (contains(name, "requirements") || path.parent_path().filename() == "requirements"))
    return pins_in_requirements;
  if (name.starts_with("environment") && (name.ends_with(".yml") || name.ends_with(".yaml")))
    return pins_in_conda_environment;
  return nullptr;
}

}  // namespace

bool may_hold_pins(const std::filesystem::path& path) { return reader_for(path) != nullptr; }

std::vector<Pin> find_pins(const std::filesystem::path& path, const std::string& text) {
  const Reader reader = reader_for(path);
  std::vector<Pin> pins = reader ? reader(text) : std::vector<Pin>{};
  const std::vector<std::string_view> lines = split(text, '\n');
  for (Pin& pin : pins) {
    if (pin.line > lines.size()) continue;
    pin.source_line = lines[pin.line - 1];
    const size_t exact = pin.source_line.find(pin.text);
    const size_t start = exact != std::string::npos ? exact : pin.source_line.find("torch");
    // Columns count code points, so UTF-8 continuation bytes are left out.
    const auto starts_character = [](unsigned char c) { return (c & 0xC0U) != 0x80; };
    if (start != std::string::npos)
      pin.column += static_cast<size_t>(std::ranges::count_if(pin.source_line.substr(0, start), starts_character));
  }
  return pins;
}

}  // namespace shapeproof::torch_build
