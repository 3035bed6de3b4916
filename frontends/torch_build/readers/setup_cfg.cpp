#include "../words.h"
#include "pip.h"

namespace shapeproof::torch_build {
namespace {

/// Adds one line of an option's value: requirements, or `file:` and the files that hold them.
void add_cfg_value(Reader& reader, const Source& source, const Word& value, std::vector<Requirement>& list) {
  Step step;
  if (value.text.starts_with("file:")) {
    for (const std::string_view file : words_of(halves_of(value.text, ':').second, ", "))
      include_requirements(reader, source, {std::string(file), value.line}, step);
  } else if (std::optional<Requirement> requirement = parse_requirement(value.text)) {
    reader.add(step.requirements, std::move(*requirement), source, value.line);
  }
  std::ranges::move(step.requirements, std::back_inserter(list));
}

}  // namespace

void read_setup_cfg(Reader& reader, const Source& source, Metadata& metadata) {
  std::string_view section;
  std::string key;
  size_t number = 0;
  for (const std::string_view line : parts_of(source.text, '\n')) {
    ++number;
    std::string_view value = trimmed(line.substr(0, line.find(" #")));
    if (value.empty() || value.starts_with('#') || value.starts_with(';')) continue;
    const bool is_continuation = line.starts_with(' ') || line.starts_with('\t');
    if (line.starts_with('[')) {
      section = trimmed(value, "[]");
      continue;
    }
    if (!is_continuation) {
      const size_t end = std::min(value.find_first_of("=:"), value.size());
      key = normal_name(value.substr(0, std::min<size_t>(end, 256)));
      value = trimmed(value.substr(std::min(end + 1, value.size())));
    }
    if (section == "options.extras_require")
      add_cfg_value(reader, source, {std::string(value), number}, metadata.extras[key]);
    if (section != "options") continue;
    if (key == "python-requires") metadata.python = {pythons_named(value), source.path.string()};
    if (key != "install-requires") continue;
    // On the key's own line, semicolons part the requirements.
    for (const std::string_view part : words_of(value, is_continuation ? "" : ";"))
      add_cfg_value(reader, source, {std::string(part), number}, metadata.step.requirements);
  }
}

}  // namespace shapeproof::torch_build
