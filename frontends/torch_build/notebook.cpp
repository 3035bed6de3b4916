#include <nlohmann/json.hpp>

#include "readers.h"
#include "shapeproof/frontends/json_size.h"
#include "words.h"

namespace shapeproof::torch_build {
namespace {

using Json = nlohmann::json;

size_t line_at(std::string_view text, size_t offset) {
  return static_cast<size_t>(std::ranges::count(text.substr(0, offset), '\n')) + 1;
}

std::string source_of(const Json& cell) {
  const auto source = cell.find("source");
  const auto type = cell.find("cell_type");
  if (source == cell.end() || type == cell.end() || *type != "code") return "";
  // Iterating a lone string yields that string.
  std::string text;
  for (const Json& part : *source) text += part.is_string() ? part.get<std::string>() : "";
  return text;
}

/// Only a line that a notebook hands to the shell can install anything. Any other may be part of a Python string.
std::string shell_lines(const std::string& source) {
  if (source.starts_with("%%bash") || source.starts_with("%%sh")) return source + '\n';
  std::string script;
  for (const std::string_view line : parts_of(source, '\n')) {
    const std::string_view start = trimmed(line);
    if (script.ends_with("\\\n") || start.starts_with('!') || start.starts_with('%') || start.starts_with("pip "))
      script.append(line) += '\n';
  }
  return script;
}

/// Puts each pin on the last line of the file on which a pip command has its text.
void find_lines(std::string_view text, std::vector<Pin>& pins) {
  size_t number = 0;
  bool is_continued = false;
  for (const std::string_view line : parts_of(text, '\n')) {
    ++number;
    const bool is_command =
        is_continued || (contains(line, "pip") && contains(line, "install") && !trimmed(line, " \"").starts_with('#'));
    is_continued = is_command && contains(line, R"(\\\n")");
    if (!is_command) continue;
    for (Pin& pin : pins) {
      if (contains(line, pin.text)) pin.line = number;
    }
  }
}

}  // namespace

std::vector<Pin> pins_in_notebook(const std::string& text) {
  constexpr size_t kLongestScript = 1 << 20;
  require_modest_json(text, "it");
  Json notebook;
  try {
    notebook = Json::parse(text);
  } catch (const Json::parse_error& error) {
    throw ir::InputError("line " + std::to_string(line_at(text, error.byte - 1)) + ": it is not valid JSON");
  } catch (const Json::out_of_range&) {
    throw ir::InputError("it holds a number that is too large");
  }
  const auto cells = notebook.find("cells");
  if (cells == notebook.end()) return {};
  std::string script;
  for (const Json& cell : *cells) script += shell_lines(source_of(cell));
  if (script.size() > kLongestScript) throw ir::InputError("it has over 1 MiB of shell commands");
  std::vector<Pin> pins = pins_in_commands(script);
  find_lines(text, pins);
  return pins;
}

}  // namespace shapeproof::torch_build
