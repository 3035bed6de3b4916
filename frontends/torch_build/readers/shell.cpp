#include "shell.h"

#include "../words.h"
#include "shapeproof/ir/program.h"

namespace shapeproof::torch_build {
namespace {

namespace fs = std::filesystem;
using Command = std::span<const Word>;

/// `/usr/bin/pip3.9` gives `pip` and `3.9`.
std::pair<std::string_view, std::string_view> program_in(std::string_view word) {
  word.remove_prefix(word.rfind('/') + 1);
  const std::string_view name = word.substr(0, word.find_first_of("0123456789"));
  return {name, word.substr(name.size())};
}

/// What follows the first word that is one of these programs, wherever it stands, as after `sudo` or `python -m`.
std::optional<Command> after_program(Command command, std::initializer_list<std::string_view> programs) {
  const auto found =
      std::ranges::find_if(command, [&](const Word& word) { return is_among(program_in(word.text).first, programs); });
  return found == command.end() ? std::nullopt : std::optional(Command(found + 1, command.end()));
}

bool has_word(Command command, std::initializer_list<std::string_view> words) {
  return std::ranges::any_of(command, [&](const Word& word) { return is_among(word.text, words); });
}

/// The values of an option, after it or after its `=`.
std::vector<Word> values_of(Command command, std::initializer_list<std::string_view> names) {
  std::vector<Word> values;
  for (size_t i = 0; i < command.size(); ++i) {
    const auto [name, attached] = halves_of(command[i].text, '=');
    if (!is_among(name, names)) continue;
    if (!attached.empty() || i + 1 < command.size())
      values.push_back(attached.empty() ? command[i + 1] : Word{std::string(attached), command[i].line});
  }
  return values;
}

class Session {
 public:
  Session(Reader& reader, const Origin& origin, Shell& shell, bool is_conditional)
      : reader_(reader),
        origin_{origin.source, [this, &origin](const std::string& path) { return origin.find(folder_ / path); },
                origin.line_of},
        shell_(shell),
        variables_(shell.variables),
        folder_(shell.folder),
        open_conditions_(is_conditional ? 1 : 0) {
    spend_on_copy(reader, variables_);
  }

  void run(std::string_view script, size_t first_line) {
    for (Lexer lexer(reader_, script, first_line, variables_); !lexer.is_done();) {
      is_fallback_ = lexer.is_fallback();
      const std::vector<Word> words = lexer.command();
      run(after_keywords(words));
    }
  }

 private:
  bool is_conditional() const { return open_conditions_ > 0 || is_fallback_; }

  Command after_keywords(Command command) {
    for (; !command.empty(); command = command.subspan(1)) {
      const std::string& word = command[0].text;
      if (is_among(word, {"if", "case", "for", "while"})) {
        ++open_conditions_;
      } else if (is_among(word, {"fi", "esac", "done"})) {
        --open_conditions_;
      } else if (!is_among(word, {"then", "else", "elif", "do", "{", "export", "env"})) {
        break;
      }
    }
    return command;
  }

  void run(Command command) {
    for_command_.clear();
    for (; !command.empty() && contains(command[0].text, "="); command = command.subspan(1)) {
      const auto [name, value] = halves_of(command[0].text, '=');
      for_command_[std::string(name)] = value;
    }
    if (command.empty()) {
      for (const auto& [name, value] : for_command_) variables_[name] = is_conditional() ? "$" + name : value;
      return;
    }
    const std::string_view program = program_in(command[0].text).first;
    if (is_among(program, {"echo", "printf"})) return;
    if (program == "cd" && command.size() > 1) return change_folder(command[1].text);
    note_python(command);
    if (is_among(program, {"bash", "sh"}) && !is_nested_ && command.size() > 2 && command[1].text.ends_with('c')) {
      is_nested_ = true;
      run(command[2].text, command[2].line);
      is_nested_ = false;
    } else if (const std::optional<Command> pip = after_program(command, {"pip"});
               pip && has_word(*pip, {"install", "uninstall", "sync", "config"})) {
      run_pip(*pip, after_program(command.first(command.size() - pip->size()), {"uv"}).has_value());
    } else if (const std::optional<Command> conda = after_program(command, {"conda", "mamba", "micromamba"});
               conda && has_word(*conda, {"install", "create", "update"})) {
      run_conda(*conda);
    } else if (const std::optional<Command> manager = after_program(command, {"uv", "poetry", "pdm"});
               manager && !manager->empty() && is_among((*manager)[0].text, {"install", "sync"})) {
      run_manager(*manager);
    }
  }

  void change_folder(const std::string& path) {
    folder_ = (folder_ / path).lexically_normal();
    reader_.spend(folder_.native().size() * 16);
  }

  /// A command that is run by one Python names it. One that only installs it may or may not make it pip's.
  void note_python(Command command) {
    Python& python = shell_.plan.python;
    const auto [program, version] = program_in(command[0].text);
    if (is_among(program, {"python", "pip"})) use_python(pythons_named(version));
    if (program == "pyenv" || (program == "uv" && has_word(command, {"python"}))) {
      for (const Word& word : command) use_python(word.text.starts_with("3.") ? pythons_named(word.text) : Pythons());
    }
    if (is_among(program, {"uv", "virtualenv"})) {
      for (const Word& word : values_of(command, {"-p", "--python"}))
        use_python(pythons_named(program_in(word.text).second));
    }
    const bool is_system_install = after_program(command, {"apt", "apt-get", "dnf", "yum"}).has_value();
    for (const Word& word : command) {
      const std::string file = lowered(word.text.substr(word.text.rfind('/') + 1));
      const bool is_download = contains(word.text, "://");
      if (is_download && file.ends_with(".sh") && (contains(file, "conda") || contains(file, "forge"))) {
        // conda's installer brings a Python of its own, as in `Miniconda3-py39_4.12.0-Linux-x86_64.sh`.
        const size_t at = file.find("-py3");
        python = {at == std::string::npos ? Pythons() : pythons_named("3." + file.substr(at + 4)),
                  origin_.source.path.string()};
      } else if (is_download ? file.starts_with("python-3.") : is_system_install && file.starts_with("python3.")) {
        python = {python.versions | pythons_named(program_in(file).second), origin_.source.path.string(), false};
      }
    }
  }

  void use_python(Pythons versions) {
    if (versions.any()) shell_.plan.python = {versions, origin_.source.path.string()};
  }

  std::string variable(const std::string& name) const {
    for (const Variables* variables : {&for_command_, &variables_}) {
      if (const auto found = variables->find(name); found != variables->end()) return found->second;
    }
    return "";
  }

  void run_pip(Command command, bool is_uv) {
    const auto verb = std::ranges::find_if(
        command, [](const Word& word) { return is_among(word.text, {"install", "uninstall", "sync", "config"}); });
    const Command arguments(verb + 1, command.end());
    if (verb->text == "config") return configure_pip(arguments);
    if (verb->text == "uninstall") {
      if (has_word(arguments, {"torch"}) && !is_conditional()) add_step({.removes_torch = true});
      return;
    }
    // Each of these options may be given as a variable: --index-url as PIP_INDEX_URL.
    std::vector<Word> words;
    for (const std::string_view name : {"INDEX_URL", "EXTRA_INDEX_URL", "FIND_LINKS", "CONSTRAINT", "INDEX",
                                        "DEFAULT_INDEX", "INDEX_STRATEGY", "TORCH_BACKEND"}) {
      const std::string values = variable((is_uv ? "UV_" : "PIP_") + std::string(name));
      reader_.spend(values.size() * 16);
      for (const std::string_view value : words_of(values))
        words.push_back({"--" + normal_name(name) + "=" + std::string(value), verb->line});
    }
    for (const Word& word : arguments) {
      const bool is_file = verb->text == "sync" && word.text.ends_with(".txt");
      words.push_back({(is_file ? "--requirement=" : "") + word.text, word.line});
    }
    Step step{.search = {.stops_at_first = is_uv}};
    add_pip_arguments(reader_, origin_, words, step);
    add_step(std::move(step));
  }

  /// `pip config set global.index-url URL`
  void configure_pip(Command arguments) {
    if (arguments.size() < 3 || !has_word(arguments, {"set"})) return;
    std::string name = "PIP_" + std::string(halves_of(arguments[arguments.size() - 2].text, '.').second);
    std::ranges::transform(name, name.begin(), [](unsigned char c) { return c == '-' ? '_' : std::toupper(c); });
    shell_.variables[name] = variables_[name] = is_conditional() ? "$" + name : arguments.back().text;
  }

  void run_conda(Command command) {
    Step step;
    for (const Word& word : command) {
      use_python(pythons_in_conda_package(word.text));
      const bool is_value = &word != command.data() && is_among((&word - 1)->text, {"-c", "--channel", "-n", "--name"});
      if (const std::optional<Requirement> torch = conda_torch(word.text); torch && !is_value)
        reader_.add(step.requirements, *torch, origin_.source, origin_.line_of(word.line));
    }
    add_step(std::move(step));
    for (const Word& file : values_of(command, {"-f", "--file"})) {
      const std::optional<fs::path> path = origin_.find(file.text);
      const auto read = [&](const Source& source) {
        for (Plan& plan : plans_in_conda_environment(reader_, source)) {
          if (plan.python.versions.any()) shell_.plan.python = plan.python;
          for (Step& part : plan.steps) add_step(std::move(part));
        }
      };
      if (const auto failure = path ? reader_.follow(*path, read) : "it is not a file of the project")
        add_unread(file, *failure);
    }
  }

  void run_manager(Command command) {
    std::set<std::string> extras;
    for (const Word& names : values_of(command, {"--extra", "--extras", "-E", "--group", "-G", "--with"})) {
      for (const std::string_view name : words_of(names.text, ", ")) extras.insert(normal_name(name));
    }
    if (!has_word(command, {"--no-dev", "--only", "--without", "--prod"})) extras.insert("dev");
    const std::optional<fs::path> file = origin_.find("pyproject.toml");
    if (!file) return add_unread(command[0], "its pyproject.toml is not a file of the project");
    try {
      const Metadata metadata = metadata_in(reader_, file->parent_path(), Installer::Manager);
      if (has_word(command, {"--all-extras"}))
        std::ranges::copy(std::views::keys(metadata.extras), std::inserter(extras, extras.end()));
      shell_.plan.python = narrowed(metadata.python, shell_.plan.python);
      Step step = metadata.step_with(extras);
      step.installed = Step::Installed::Replaced;
      add_step(std::move(step));
    } catch (const ir::InputError& error) {
      add_unread(command[0], error.what());
    }
  }

  void add_unread(const Word& word, const std::string& doubt) {
    Step step;
    reader_.add(step.requirements, unread(word.text, doubt), origin_.source, origin_.line_of(word.line));
    add_step(std::move(step));
  }

  void add_step(Step step) {
    const bool is_idle = step.removes_torch ? shell_.plan.steps.empty() || shell_.plan.steps.back().removes_torch
                                            : step.requirements.empty();
    if (is_idle) return;
    if (step.machine) shell_.plan.machine = step.machine;
    for (Requirement& requirement : step.requirements) {
      if (is_conditional()) requirement.marker = requirement.marker & Marker::undecided();
    }
    if (is_conditional()) step.locked.clear();
    shell_.plan.steps.push_back(std::move(step));
  }

  Reader& reader_;
  const Origin origin_;
  Shell& shell_;
  Variables variables_;
  Variables for_command_;
  fs::path folder_;
  int open_conditions_;
  bool is_fallback_ = false;
  bool is_nested_ = false;
};

}  // namespace

void Shell::run(Reader& reader, const Origin& origin, std::string_view script, size_t first_line, bool is_conditional) {
  Session(reader, origin, *this, is_conditional).run(script, first_line);
}

}  // namespace shapeproof::torch_build
