#include "completions.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace shapeproof {
namespace {

using Commands = std::vector<CommandOutline>;
using Option = CommandOutline::Option;

/// For single quotes, which all three shells let one leave and enter again.
std::string escaped(std::string_view text, std::string_view also_escaped = "") {
  std::string result;
  for (const char c : text) {
    if (also_escaped.find(c) != std::string_view::npos) result += '\\';
    result += c == '\'' ? R"('\'')" : std::string(1, c);
  }
  return result;
}

std::string bash_offer(const Option& option) {
  std::string steps = fmt::format("words='{}'", fmt::join(option.choices, " "));
  if (option.takes == Takes::File) steps += "; compopt -o default 2>/dev/null";
  if (option.takes == Takes::Folder) steps += "; compopt -o dirnames 2>/dev/null";
  return steps;
}

std::string for_bash(const Commands& commands) {
  std::string names;
  std::string values;
  std::string others;
  for (const CommandOutline& command : commands) {
    names += command.name + " ";
    std::string flags;
    for (const Option& option : command.options) {
      if (option.name.empty()) {
        others += fmt::format("    {},*) {} ;;\n", command.name, bash_offer(option));
        continue;
      }
      flags += " --" + option.name;
      if (option.takes != Takes::Nothing)
        values += fmt::format("    {},--{},*) {} ;;\n", command.name, option.name, bash_offer(option));
    }
    values += fmt::format("    {},*,-*) words='{}' ;;\n", command.name, flags);
  }
  return fmt::format(R"(_shapeproof() {{
  local command='' current=${{COMP_WORDS[COMP_CWORD]}} previous=${{COMP_WORDS[COMP_CWORD - 1]}} words=''
  ((COMP_CWORD > 1)) && command=${{COMP_WORDS[1]}}
  # Bash splits --name=value into three words.
  if [[ $current == = ]]; then current=''; elif [[ $previous == = ]]; then previous=${{COMP_WORDS[COMP_CWORD - 2]}}; fi
  case $command,$previous,$current in
    ,*) words='{}--help --version' ;;
{}{}  esac
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current")
}}
complete -F _shapeproof shapeproof
)",
                     names, values, others);
}

std::string zsh_action(const Option& option) {
  const std::string choices = fmt::format("({})", fmt::join(option.choices, " "));
  if (option.takes == Takes::Folder) return "_files -/";
  if (option.takes != Takes::File) return option.choices.empty() ? " " : choices;
  return option.choices.empty() ? "_files"
                                : fmt::format(R"( _alternative "names\:name\:{}" files\:file\:_files)", choices);
}

std::string for_zsh(const Commands& commands) {
  std::string names;
  std::string cases;
  for (const CommandOutline& command : commands) {
    names += fmt::format("\n  '{}:{}'", command.name, escaped(command.help));
    cases += fmt::format("  {}) _arguments", command.name);
    for (const Option& option : command.options) {
      const bool is_flag = option.takes == Takes::Nothing;
      const std::string name =
          option.name.empty() ? ""
                              : fmt::format("--{}{}[{}]", option.name, is_flag ? "" : "=", escaped(option.help, "[]:"));
      cases += fmt::format(" \\\n    '*{}{}'", name, is_flag ? "" : ":value:" + zsh_action(option));
    }
    cases += " ;;\n";
  }
  return fmt::format(R"(#compdef shapeproof
local -a subcommands=({}
)
if ((CURRENT == 2)); then
  _describe command subcommands
  return
fi
shift words
((CURRENT--))
case $words[1] in
{}esac
)",
                     names, cases);
}

std::string for_fish(const Commands& commands) {
  std::string script = "complete -c shapeproof -f\n";
  for (const CommandOutline& command : commands) {
    script += fmt::format("complete -c shapeproof -n __fish_use_subcommand -a {} -d '{}'\n", command.name,
                          escaped(command.help));
    for (const Option& option : command.options) {
      script += fmt::format("complete -c shapeproof -n '__fish_seen_subcommand_from {}'", command.name);
      if (!option.name.empty())
        script += fmt::format(" -l {} -d '{}'{}", option.name, escaped(option.help),
                              option.takes == Takes::Nothing ? "" : " -r");
      script += option.takes == Takes::File ? " -F" : " -f";
      if (option.takes == Takes::Folder) script += " -a '(__fish_complete_directories)'";
      script += option.choices.empty() ? "\n" : fmt::format(" -a '{}'\n", fmt::join(option.choices, " "));
    }
  }
  return script;
}

}  // namespace

std::vector<std::string> shell_names() { return {"bash", "fish", "zsh"}; }

std::string completion_script(const std::string& shell, const Commands& commands) {
  if (shell == "bash") return for_bash(commands);
  return shell == "zsh" ? for_zsh(commands) : for_fish(commands);
}

}  // namespace shapeproof
