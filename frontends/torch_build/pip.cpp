// pip's two syntaxes: requirements files and command lines.
#include <array>

#include "readers.h"
#include "requirement.h"
#include "words.h"

namespace shapeproof::torch_build {
namespace {

using Words = std::vector<std::string>;

/// Splits as a shell does: into commands at line ends and `;&|`, and into words at unquoted spaces.
std::vector<Words> commands_in(std::string_view script) {
  std::vector<Words> commands(1, Words(1));
  char quote = '\0';
  for (size_t i = 0; i < script.size(); ++i) {
    const char c = script[i];
    std::string& word = commands.back().back();
    if (script.substr(i).starts_with("\\\n")) {
      ++i;
    } else if (c == '\n' || (!quote && contains(";&|", {&c, 1}))) {
      commands.emplace_back(1);
      quote = '\0';
    } else if (quote ? c == quote : c == '"' || c == '\'') {
      quote = quote ? '\0' : c;
    } else if (!quote && c == '#' && word.empty()) {
      i = std::min(script.find('\n', i), script.size()) - 1;
    } else if (!quote && (c == ' ' || c == '\t')) {
      if (!word.empty()) commands.back().emplace_back();
    } else {
      word += c;
    }
  }
  return commands;
}

void add_indexes(const Words& words, Words& urls) {
  static constexpr auto kOptions =
      std::to_array<std::string_view>({"-i", "--index-url", "--extra-index-url", "-f", "--find-links"});
  for (size_t i = 0; i < words.size(); ++i) {
    for (const std::string_view option : kOptions) {
      if (words[i].starts_with(option))
        urls.push_back(words[i] == option && i + 1 < words.size() ? words[i + 1] : words[i]);
    }
  }
}

/// The arguments of `pip install`, however pip is started. Empty for any other command.
Words install_arguments(const Words& command) {
  const auto install = std::ranges::find(command, "install");
  const bool is_pip = std::any_of(command.begin(), install, [](const std::string& word) {
    const std::string_view program = trimmed(word, "!%0123456789.");
    return program == "pip" || program.ends_with("/pip");
  });
  return is_pip && install != command.end() ? Words(install + 1, command.end()) : Words{};
}

}  // namespace

std::vector<Pin> pins_in_lines(const std::vector<std::pair<size_t, std::string>>& lines) {
  std::vector<Pin> pins;
  Words urls;
  for (const auto& [number, line] : lines) {
    if (trimmed(line).starts_with('-')) {
      add_indexes(commands_in(line)[0], urls);
    } else if (std::optional<Pin> pin =
                   parse_requirement(line.substr(0, std::min(line.find(" --"), line.find("\t--"))))) {
      pin->line = number;
      add_pin(pins, std::move(*pin));
    }
  }
  for (Pin& pin : pins) apply_indexes(pin, urls);
  return pins;
}

std::vector<Pin> pins_in_requirements(const std::string& text) {
  std::vector<std::pair<size_t, std::string>> lines;
  size_t number = 0;
  bool is_continued = false;
  for (std::string_view line : split(text, '\n')) {
    ++number;
    if (!is_continued) lines.emplace_back(number, "");
    line = line.starts_with('#') ? "" : line.substr(0, std::min(line.find(" #"), line.find("\t#")));
    is_continued = line.ends_with('\\');
    lines.back().second += line.substr(0, line.size() - (is_continued ? 1 : 0));
  }
  return pins_in_lines(lines);
}

std::vector<Pin> pins_in_commands(std::string_view script) {
  std::vector<Pin> last;
  for (const Words& command : commands_in(script)) {
    const Words arguments = install_arguments(command);
    Words urls;
    add_indexes(arguments, urls);
    std::vector<Pin> pins;
    for (const std::string& argument : arguments) {
      if (std::optional<Pin> pin = parse_requirement(argument)) apply_indexes(add_pin(pins, std::move(*pin)), urls);
    }
    if (!pins.empty()) last = std::move(pins);
  }
  return last;
}

}  // namespace shapeproof::torch_build
