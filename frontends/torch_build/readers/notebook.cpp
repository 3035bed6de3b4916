#include <nlohmann/json.hpp>

#include "../words.h"
#include "shapeproof/frontends/json_size.h"
#include "shapeproof/frontends/text.h"
#include "shell.h"

namespace shapeproof::torch_build {
namespace {

using Json = nlohmann::json;

constexpr size_t kLongestScript = 1 << 20;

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
std::vector<std::string> scripts_in(const std::string& source) {
  if (source.starts_with("%%bash") || source.starts_with("%%sh")) return {source};
  std::vector<std::string> scripts;
  for (const std::string_view line : parts_of(source, '\n')) {
    if (scripts.size() > kLongestScript) break;
    const std::string_view start = trimmed(line);
    if (!scripts.empty() && scripts.back().ends_with("\\\n")) {
      scripts.back().append(line) += '\n';
    } else if (start.starts_with('!') || start.starts_with('%') || start.starts_with("pip ")) {
      scripts.emplace_back(line) += '\n';
    }
  }
  return scripts;
}

/// The line of the file on which a line of a script is stored.
size_t line_storing(std::string_view text, std::string_view line) {
  const std::string quoted = Json(line).dump(-1, ' ', false, Json::error_handler_t::replace);
  const std::string_view opened = std::string_view(quoted).substr(0, quoted.size() - 1);
  for (const std::string& stored : {std::string(opened) + "\\n\"", quoted, std::string(opened.substr(1))}) {
    if (const size_t at = text.find(stored); at != std::string_view::npos) return line_at(text, at);
  }
  return 1;
}

void run_in_notebook(Reader& reader, const Source& source, const std::string& script, Shell& shell) {
  const std::string_view command = trimmed(script, " \t\n!%");
  const bool is_magic = trimmed(script).starts_with('%');
  const auto [name, argument] = halves_of(command, ' ');
  if (is_magic && name == "cd") {
    shell.folder /= trimmed(argument, " '\"");
    reader.spend(shell.folder.native().size());
  } else if (is_magic && name == "env") {
    const auto [variable, value] = halves_of(argument, contains(argument, "=") ? '=' : ' ');
    shell.variables[std::string(trimmed(variable))] = trimmed(value);
  } else {
    const auto find = [&](const std::filesystem::path& path) {
      return path.is_absolute() ? std::nullopt : std::optional(source.path.parent_path() / path);
    };
    const auto line_of = [&](size_t line) { return line_storing(source.text, config::line_of(script, line)); };
    const bool is_in_block = script.starts_with(' ') || script.starts_with('\t');
    shell.run(reader, {source, find, line_of}, command, 1, is_in_block);
  }
}

}  // namespace

std::vector<Plan> plans_in_notebook(Reader& reader, const Source& source) {
  const std::string& text = source.text;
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
  Shell shell;
  size_t length = 0;
  for (const Json& cell : *cells) {
    const std::vector<std::string> scripts = scripts_in(source_of(cell));
    for (const std::string& script : scripts) length += script.size();
    if (length > kLongestScript) throw ir::InputError("it has over 1 MiB of shell commands");
    for (const std::string& script : scripts) run_in_notebook(reader, source, script, shell);
  }
  return {shell.plan};
}

}  // namespace shapeproof::torch_build
