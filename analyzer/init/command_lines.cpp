#include "command_lines.h"

#include <algorithm>
#include <array>
#include <map>

#include "shapeproof/frontends/split.h"

namespace shapeproof {
namespace {

constexpr size_t kNowhere = std::string_view::npos;
constexpr size_t kLongestCommand = 4096;

std::string_view stripped(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(" \t"), text.size()));
  return text.substr(0, text.find_last_not_of(" \t") + 1);
}

struct JoinedLine {
  std::string text;
  size_t number;
};

/// A backslash at the end joins a line with the next.
std::vector<JoinedLine> joined_lines(std::string_view text) {
  std::vector<JoinedLine> lines;
  bool goes_on = false;
  size_t number = 0;
  for (const std::string_view line : split(text, '\n')) {
    ++number;
    if (!goes_on) lines.push_back({"", number});
    std::string& joined = lines.back().text;
    joined += goes_on ? " " + std::string(stripped(line)) : line;
    joined.erase(joined.find_last_not_of(" \t") + 1);
    goes_on = joined.ends_with('\\');
    if (goes_on) joined.erase(joined.find_last_not_of(" \t\\") + 1);
  }
  return lines;
}

/// As they are written, with their quotes. `<two words>` and `[two words]` are one.
std::vector<std::string_view> written_words(std::string_view text) {
  std::vector<std::string_view> words;
  while (!(text = stripped(text)).empty() && !text.starts_with('#')) {
    size_t end = 0;
    for (; end < text.size() && text[end] != ' ' && text[end] != '\t' && (text[end] != ';' || end == 0); ++end) {
      const size_t kind = std::string_view(end == 0 ? "\"'<[" : "\"'").find(text[end]);
      const size_t closing = kind == kNowhere ? kNowhere : text.find("\"'>]"[kind], end + 1);
      if (closing != kNowhere) end = closing;
    }
    words.push_back(text.substr(0, end));
    text.remove_prefix(end);
  }
  return words;
}

bool is_placeholder(std::string_view word) {
  word.remove_prefix(word.find('=') + 1);
  const bool opens_a_name = word.size() > 2 && std::string_view("<[{").find(word[0]) != kNowhere &&
                            (std::isalpha(static_cast<unsigned char>(word[1])) || word[1] == '-');
  // Hydra's lists and maps have commas or colons.
  return (opens_a_name && (word[0] == '<' || word.find_first_of(",:") == kNowhere)) || word == "..." ||
         (word.find('$') != kNowhere && !word.starts_with('\''));
}

bool is_redirection(std::string_view word) {
  return word.starts_with('>') || word.starts_with("2>") || word.starts_with("1>") || word.starts_with('&') ||
         word.starts_with('|');
}

bool is_launcher(std::string_view program) {
  constexpr auto kNames = std::to_array<std::string_view>(
      {"python", "python3", "torchrun", "accelerate", "deepspeed", "bash", "sh", "uv", "poetry", "nohup"});
  const std::string_view name = program.substr(program.rfind('/') + 1);
  // A file's bare name in a text is only a mention.
  const bool is_script = program.starts_with("./") && (name.ends_with(".sh") || name.ends_with(".py"));
  return std::ranges::count(kNames, name) > 0 || name.starts_with("python3.") || is_script;
}

class CommandCollector {
 public:
  void add_line(std::string_view text, size_t line) {
    if (text.size() > kLongestCommand) return;
    const std::vector<std::string_view> words = written_words(text);
    const auto is_separator = [](std::string_view word) { return word == "&&" || word == ";"; };
    for (auto start = words.begin(); start != words.end();) {
      const auto end = std::find_if(start, words.end(), is_separator);
      add_command({start, std::find_if(start, end, is_redirection)}, line);
      start = end == words.end() ? end : end + 1;
    }
  }
  void leave_folder() { folder_.clear(); }
  std::vector<CommandLine> take() { return std::move(found_); }

 private:
  void add_command(const std::vector<std::string_view>& words, size_t line) {
    if (words.size() == 2 && words[0] == "cd") folder_ = words[1];
    const auto program = std::ranges::find_if(words, [](std::string_view word) { return word.find('=') == kNowhere; });
    if (program == words.end() || !is_launcher(*program)) return;
    CommandLine& command = found_.emplace_back("", line, folder_);
    for (const std::string_view word : words) {
      command.text.append(command.text.empty() ? "" : " ").append(word);
      if (command.placeholder.empty() && is_placeholder(word)) command.placeholder = word;
    }
  }

  std::string folder_;
  std::vector<CommandLine> found_;
};

std::string_view without_prompt(std::string_view line) {
  for (const std::string_view prompt : {"$ ", "> ", "% ", "!"}) {
    if (line.starts_with(prompt)) return stripped(line.substr(prompt.size()));
  }
  return line;
}

using MakeVariables = std::map<std::string, std::string, std::less<>>;

/// What has no value is left as it is, and then counts as a placeholder.
std::string expanded(std::string_view text, const MakeVariables& variables) {
  std::string result;
  for (size_t at = 0; (at = text.find('$')) != kNowhere && result.size() <= kLongestCommand;) {
    const size_t end = text.substr(0, at + kLongestCommand).find_first_of(")}$", at + 1);
    const bool is_closed = end != kNowhere && end > at + 2 && text[end] != '$';
    const auto known = is_closed ? variables.find(text.substr(at + 2, end - at - 2)) : variables.end();
    result += known == variables.end() ? text.substr(0, at + 1) : std::string(text.substr(0, at)) + known->second;
    text.remove_prefix((known == variables.end() ? at : end) + 1);
  }
  return result.append(text).substr(0, kLongestCommand + 1);
}

void note_assignment(std::string_view line, MakeVariables& variables) {
  const size_t equals = line.find('=');
  if (equals == kNowhere || equals == 0) return;
  const char kind = line[equals - 1];
  const std::string name(stripped(line.substr(0, line.find_last_not_of(":?+", equals - 1) + 1)));
  const std::string value = expanded(stripped(line.substr(equals + 1, line.find('#') - equals - 1)), variables);
  if (kind == '?' && variables.contains(name)) return;
  variables[name] = (kind == '+' ? variables[name] + " " + value : value).substr(0, kLongestCommand + 1);
}

}  // namespace

std::vector<CommandLine> commands_in_readme(std::string_view text) {
  CommandCollector commands;
  bool is_fenced = false;
  for (const auto& [written, number] : joined_lines(text)) {
    const std::string_view line = stripped(written);
    const bool is_fence = (line.starts_with("```") && line.find('`', 4) == kNowhere) || line.starts_with("~~~");
    if (is_fence) {
      is_fenced = !is_fenced;
    } else if (is_fenced || line.find('`') == kNowhere) {
      if (!is_fenced && line.starts_with('#')) commands.leave_folder();
      // A sentence may start with "python" too, but is not set off.
      if (is_fenced || line.size() < written.size() || line.starts_with("$ "))
        commands.add_line(without_prompt(line), number);
    } else {
      const std::vector<std::string_view> pieces = split(line, '`');
      for (size_t i = 1; i + 1 < pieces.size(); ++i) commands.add_line(without_prompt(pieces[i]), number);
    }
  }
  return commands.take();
}

std::vector<CommandLine> commands_in_makefile(std::string_view text) {
  constexpr size_t kMaxVariables = 1000;
  const std::vector<JoinedLine> lines = joined_lines(text);
  MakeVariables variables;
  for (const JoinedLine& line : lines) {
    if (!line.text.starts_with('\t') && variables.size() < kMaxVariables) note_assignment(line.text, variables);
  }
  CommandCollector commands;
  for (const auto& [line, number] : lines) {
    if (!line.starts_with('\t')) continue;
    // Each line of a recipe has a shell of its own.
    commands.leave_folder();
    const std::string_view recipe =
        std::string_view(line).substr(std::min(line.find_first_not_of("\t @-+"), line.size()));
    commands.add_line(expanded(recipe, variables), number);
  }
  return commands.take();
}

}  // namespace shapeproof
