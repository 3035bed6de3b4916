#include "shell.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

#include "conditions.h"
#include "python_command.h"
#include "shapeproof/ir/program.h"

namespace shapeproof::launch {
namespace {

namespace fs = std::filesystem;

constexpr size_t kMaxJobs = 256;
constexpr size_t kMaxScripts = 8;
constexpr size_t kMaxScriptSize = size_t{1} << 20;
constexpr size_t kCostOfCommand = 256;

bool is_one_of(std::string_view word, std::initializer_list<std::string_view> all) {
  return std::ranges::find(all, word) != all.end();
}

/// Empty unless the text is `NAME=...`.
std::string name_assigned(std::string_view text) {
  const size_t length = length_of_name(text);
  return length > 0 && text.substr(length).starts_with('=') ? std::string(text.substr(0, length)) : "";
}

bool is_assignment(const Spelling& word) {
  if (word.pieces.empty() || word.pieces[0].kind != Piece::Kind::Text || word.pieces[0].is_quoted) return false;
  const std::string_view text = word.pieces[0].text;
  return !name_assigned(text).empty() ||
         (length_of_name(text) > 0 && text.substr(length_of_name(text)).starts_with("+="));
}

Place place_of(const Statement& statement) {
  if (!statement.words.empty()) return statement.words[0].place;
  return statement.parts.empty() ? Place() : place_of(statement.parts[0]);
}

std::string undecided(const Place& place) {
  return fmt::format("the shell script's course from {}:{} on is not followed", place.path, place.line);
}

/// The index of the word that names the program, past assignments and wrappers.
size_t program_in(std::span<const Expanded> line) {
  size_t at = 0;
  for (bool is_wrapped = false; at < line.size(); ++at) {
    const std::string& text = line[at].word.text;
    const bool is_wrappers = is_wrapped && !starts_python(text) && !Shell::is_shell(text);
    is_wrapped = is_wrapped || Shell::is_wrapper(text);
    if (name_assigned(text).empty() && !Shell::is_wrapper(text) && !is_wrappers) break;
  }
  return at;
}

}  // namespace

bool Shell::is_wrapper(std::string_view word) {
  return is_one_of(word, {"env", "exec", "nice", "nohup", "time", "conda", "pdm", "pipenv", "pixi", "poetry", "uv"});
}

bool Shell::is_shell(std::string_view word) {
  return is_one_of(fs::path(word).filename().native(), {"bash", "sh"}) || word.ends_with(".sh");
}

void Shell::start(const Words& words) {
  Fields line;
  for (const Word& word : words) line.push_back({word});
  run_line(line);
}

Shell::Outcome Shell::run(const Statement& statement) {
  using enum Statement::Kind;
  allowance_.spend(kCostOfCommand);
  if (has_exited_) return true;
  Outcome outcome = true;
  switch (statement.kind) {
    case Simple: return run_simple(statement);
    case If: return run_if(statement.parts);
    case For: return run_for(statement);
    case Block:
      for (const Statement& part : statement.parts) outcome = run(part);
      return outcome;
    case Subshell:
    case Pipeline:
      for (const Statement& part : statement.parts) outcome = run_apart(part);
      return outcome;
    case And:
    case Or: break;
  }
  outcome = run(statement.parts[0]);
  if (!outcome) run_perhaps(statement.parts[1], statement.parts[0]);
  return outcome == (statement.kind == And) ? run(statement.parts[1]) : outcome;
}

Shell::Outcome Shell::run_apart(const Statement& statement) {
  allowance_.spend(kCostOfCommand * scope_.variables.size());
  Scope outer = scope_;
  const Outcome outcome = run(statement);
  scope_ = std::move(outer);
  has_exited_ = false;
  return outcome;
}

void Shell::run_perhaps(const Statement& statement, const Statement& condition) {
  std::string outer = std::exchange(doubt_, undecided(place_of(condition)));
  run(statement);
  doubt_ = std::move(outer);
}

Shell::Outcome Shell::run_if(std::span<const Statement> parts) {
  for (; parts.size() > 1; parts = parts.subspan(2)) {
    const Outcome holds = run(parts[0]);
    if (holds == true) return run(parts[1]);
    if (holds) continue;
    for (const Statement& part : parts.subspan(1)) run_perhaps(part, parts[0]);
    return std::nullopt;
  }
  return parts.empty() ? true : run(parts[0]);
}

Shell::Outcome Shell::run_for(const Statement& loop) {
  Fields values;
  for (const Spelling& spelling : std::span(loop.words).subspan(1))
    std::ranges::move(expand(spelling, scope_, allowance_), std::back_inserter(values));
  for (const Expanded& value : values) {
    set(std::string(loop.words[0].plain()), {value});
    value.doubt.empty() ? void(run(loop.parts[0])) : run_perhaps(loop.parts[0], loop);
  }
  return true;
}

void Shell::set(const std::string& name, Fields items) {
  if (!doubt_.empty()) items = {{{"$" + name}, doubt_}};
  scope_.variables[name].items = std::move(items);
}

void Shell::assign(const Spelling& spelling) {
  const std::string_view start = spelling.pieces[0].text;
  const std::string name(start.substr(0, length_of_name(start)));
  const size_t skipped = start.find('=') + 1;
  const bool appends = start[name.size()] == '+';
  Fields items = appends ? scope_.variables[name].items : Fields();
  allowance_.spend(kCostOfCommand * items.size());
  if (spelling.items) {
    for (const Spelling& item : *spelling.items)
      std::ranges::move(expand(item, scope_, allowance_), std::back_inserter(items));
    return set(name, std::move(items));
  }
  Spelling value = spelling;
  value.place.column += skipped;
  value.pieces[0].text.erase(0, skipped);
  if (value.pieces[0].text.empty()) value.pieces.erase(value.pieces.begin());
  if (appends) value.pieces.insert(value.pieces.begin(), {Piece::Kind::Variable, name, true, "", "-"});
  set(name, {expand_whole(value, scope_, allowance_)});
}

Shell::Outcome Shell::run_simple(const Statement& line) {
  const std::span words(line.words);
  if (std::ranges::all_of(words, is_assignment)) {
    for (const Spelling& word : words) assign(word);
    return true;
  }
  if (is_one_of(words[0].plain(), {"export", "declare", "local", "readonly"})) {
    for (const Spelling& word : words.subspan(1)) {
      if (is_assignment(word)) assign(word);
      const std::string_view text = word.pieces.empty() ? "" : std::string_view(word.pieces[0].text);
      const auto variable = scope_.variables.find(std::string(text.substr(0, length_of_name(text))));
      if (variable != scope_.variables.end() && words[0].plain() == "export") variable->second.is_exported = true;
    }
    return true;
  }
  Fields fields;
  const auto program = std::ranges::find_if_not(words, is_assignment);
  for (auto word = words.begin(); word != words.end(); ++word) {
    const bool is_whole = word < program || program->plain() == "[[";
    std::ranges::move(is_whole ? Fields{expand_whole(*word, scope_, allowance_)} : expand(*word, scope_, allowance_),
                      std::back_inserter(fields));
  }
  return run_line(fields);
}

Shell::Outcome Shell::run_line(Line line) {
  const size_t first = program_in(line);
  if (first == line.size()) return true;
  const std::string& program = line[first].word.text;
  if (is_shell(program)) {
    allowance_.spend(kCostOfCommand * scope_.variables.size());
    Scope outer = scope_;
    std::erase_if(scope_.variables, [](const auto& entry) { return !entry.second.is_exported; });
    for (const Expanded& word : line.first(first)) {
      const std::string name = name_assigned(word.word.text);
      if (!name.empty())
        scope_.variables[name] = {{{{word.word.text.substr(name.size() + 1), word.word.place}, word.doubt}}, true};
    }
    Line rest = line.subspan(program.ends_with(".sh") ? first : first + 1);
    while (!rest.empty() && rest[0].word.text.starts_with('-') && rest[0].word.text != "-c") rest = rest.subspan(1);
    if (rest.empty() || rest[0].word.text == "-c")
      refuse_at(line[first].word.place, "expected a script after " + program);
    scope_.variables["0"].items = {rest[0]};
    scope_.variables["@"].items.assign(rest.begin() + 1, rest.end());
    run_script(rest);
    scope_ = std::move(outer);
    has_exited_ = false;
    return true;
  }
  const Outcome outcome = starts_python(program) && start_python(line, first) ? true : run_builtin(line.subspan(first));
  if (!is_one_of(program, {"[", "[[", "test", "echo", "set", "cd", "exit", "shift", "sleep", "true", ":"})) {
    std::vector<std::string> texts;
    for (const Expanded& word : line) texts.push_back(word.word.text);
    earlier_.push_back(std::move(texts));
  }
  return outcome;
}

Shell::Outcome Shell::run_builtin(Line line) {
  const std::string& name = line[0].word.text;
  const Place& place = line[0].word.place;
  if (is_one_of(name, {"[", "[[", "test"}))
    return holds(line.subspan(1, line.size() - (name == "test" || line.size() < 2 ? 1 : 2)), scope_.folder, files_);
  if (name == "cd" && line.size() == 2) {
    scope_.folder = (scope_.folder / line[1].word.text).lexically_normal();
    if (scope_.folder.is_absolute()) scope_.folder = scope_.folder.lexically_proximate(fs::current_path());
    if (scope_.doubt.empty()) scope_.doubt = doubt_.empty() ? line[1].doubt : doubt_;
  } else if (is_one_of(name, {"source", "."}) && line.size() > 1) {
    // One that is not here activates an environment, or sets the machine up.
    const bool is_ours =
        files_.is_file(scope_.folder / line[1].word.text) && files_.refusal(scope_.folder / line[1].word.text).empty();
    if (is_ours && !line[1].word.text.ends_with("activate")) run_script(line.subspan(1));
  } else if (name == "shift" && line.size() == 1) {
    const Fields& arguments = scope_.variables["@"].items;
    set("@", {arguments.begin() + (arguments.empty() ? 0 : 1), arguments.end()});
  } else if (name == "unset") {
    for (const Expanded& variable : line.subspan(1))
      doubt_.empty() ? void(scope_.variables.erase(variable.word.text)) : set(variable.word.text, {});
  } else if (name == "exit") {
    has_exited_ = doubt_.empty();
  } else if (is_one_of(name,
                       {"break", "continue", "cd", "pushd", "popd", "read", "shift", "let", "getopts", "return"}) ||
             (name == "set" && line.size() > 1 && is_one_of(line[1].word.text, {"--", "-a"}))) {
    scope_.doubt = undecided(place);
  }
  // We take it that what a script does succeeds, and not that what it asks is so.
  if (is_one_of(name, {"!", "command", "false", "grep", "hash", "ls", "nvidia-smi", "type", "which"}))
    return std::nullopt;
  return true;
}

void Shell::run_script(Line line) {
  const Word& name = line[0].word;
  if (!line[0].doubt.empty()) refuse_at(name.place, line[0].doubt);
  if (++depth_ > kMaxScripts) refuse_at(name.place, "shell scripts run each other too deeply");
  const fs::path path = (scope_.folder / name.text).lexically_normal();
  std::string text;
  try {
    text = files_.text(path);
    if (text.size() > kMaxScriptSize) throw ir::InputError("it is larger than 1 MiB");
  } catch (const ir::InputError& error) {
    refuse_at(name.place, path.string() + ": " + error.what());
  }
  run(parse_shell(text, {path, 1, 1}));
  --depth_;
}

bool Shell::start_python(Line line, size_t first) {
  Command command{
      .words = {}, .folder = scope_.folder, .earlier = earlier_, .obstacle = doubt_.empty() ? scope_.doubt : doubt_};
  for (const std::vector<std::string>& words : earlier_) allowance_.spend(words.size() * sizeof(std::string));
  const auto note = [&](const std::string& doubt) {
    if (command.obstacle.empty()) command.obstacle = doubt;
  };
  for (const auto& [name, variable] : scope_.variables) {
    if (!variable.is_exported || variable.items.empty()) continue;
    command.environment[name] = variable.items[0].word.text;
    note(variable.items[0].doubt);
  }
  for (const Expanded& field : line) {
    const std::string name = command.words.size() < first ? name_assigned(field.word.text) : "";
    if (!name.empty()) command.environment[name] = field.word.text.substr(name.size() + 1);
    command.words.push_back(field.word);
    note(field.doubt);
  }
  if (!find_script(command, first, files_)) return false;
  if (commands_.size() == kMaxJobs) refuse_at(line[0].word.place, fmt::format("it starts over {} jobs", kMaxJobs));
  const auto is_same = [&](const Command& other) {
    return other.texts() == command.texts() && other.environment == command.environment &&
           other.folder == command.folder;
  };
  if (std::ranges::none_of(commands_, is_same)) commands_.push_back(std::move(command));
  return true;
}

}  // namespace shapeproof::launch
