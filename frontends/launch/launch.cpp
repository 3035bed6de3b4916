#include "shapeproof/frontends/launch.h"

#include <algorithm>
#include <ranges>

#include "python_command.h"
#include "shapeproof/ir/program.h"
#include "shell.h"
#include "shell_tokens.h"

namespace shapeproof::launch {

namespace fs = std::filesystem;

std::vector<fs::path> Command::import_folders() const {
  std::vector<fs::path> folders{module.empty() ? script.parent_path() : folder};
  const auto declared = environment.find("PYTHONPATH");
  if (declared == environment.end() || declared->second.empty()) return folders;
  for (const auto entry : std::views::split(declared->second, ':')) {
    const fs::path path = (folder / std::string(entry.begin(), entry.end()) / ".").lexically_normal();
    folders.push_back(path.is_absolute() ? path.lexically_proximate(fs::current_path()) : path);
  }
  return folders;
}

std::vector<std::string> Command::texts() const {
  std::vector<std::string> all;
  std::ranges::transform(words, std::back_inserter(all), &Word::text);
  return all;
}

Words words_of(std::string_view text, const Place& start) {
  std::vector<Token> tokens = shell_tokens(text, start);
  while (!tokens.empty() && tokens.back().symbol == ";") tokens.pop_back();
  Words words;
  for (const auto& [spelling, symbol] : tokens) {
    if (!symbol.empty()) throw ir::InputError("expected one command; put more into a shell script, and name that");
    Word& word = words.emplace_back("", spelling.place);
    for (const Piece& piece : spelling.pieces) {
      if (piece.kind != Piece::Kind::Text)
        throw ir::InputError(
            "no variable is set here; write its value, or put a `$` that is the program's in single quotes");
      word.text += piece.text;
    }
  }
  return words;
}

bool is_command(std::string_view word) {
  const bool is_assignment = length_of_name(word) > 0 && word.substr(length_of_name(word)).starts_with('=');
  return is_assignment || Shell::is_wrapper(word) || Shell::is_shell(word) ||
         (starts_python(word) && !word.ends_with(".py"));
}

std::vector<Command> commands_of(const Files& files, const Words& words, const fs::path& folder) {
  Shell shell(files, folder);
  shell.start(words);
  std::vector<Command> commands = std::move(shell).commands();
  if (!commands.empty()) return commands;
  const std::string command = spelled(Command{words}.texts());
  throw ir::InputError(command +
                       ": it starts no Python script of the project; expected python, torchrun, accelerate launch or "
                       "deepspeed with a script or a module, or a shell script of such commands");
}

std::string spelled(const std::vector<std::string>& words) {
  std::string line;
  for (const std::string& word : words) {
    if (!line.empty()) line += ' ';
    if (!word.empty() && word.find_first_of(" \t\n\"'\\$`;&|()<>*?#") == std::string::npos) {
      line += word;
      continue;
    }
    line += '\'';
    for (const char letter : word) line += letter == '\'' ? "'\\''" : std::string(1, letter);
    line += '\'';
  }
  return line;
}

}  // namespace shapeproof::launch
