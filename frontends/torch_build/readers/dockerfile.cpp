#include <fnmatch.h>

#include <nlohmann/json.hpp>

#include "../words.h"
#include "image.h"
#include "shapeproof/ir/program.h"
#include "shell.h"

namespace shapeproof::torch_build {
namespace {

namespace fs = std::filesystem;

struct Instruction {
  std::string name;
  std::string text;  ///< It keeps its line ends, so that each word knows its line.
  size_t line;
};

/// The word that ends a here-document, if the text opens one: `<<EOF` or `<<-'EOF'`.
std::string end_of_document(std::string_view text) {
  const size_t at = text.find("<<");
  if (at == std::string_view::npos) return "";
  text.remove_prefix(at + 2);
  take(text, "-'\"");
  return std::string(take(text, "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz_"));
}

std::vector<Instruction> instructions_in(std::string_view text) {
  std::vector<Instruction> instructions;
  std::string awaited;
  bool is_script = false;
  bool is_continued = false;
  size_t number = 0;
  for (const std::string_view whole : parts_of(text, '\n')) {
    ++number;
    const std::string_view line = whole.substr(0, whole.find_last_not_of(" \t") + 1);
    const bool is_blank = line.empty() || trimmed(line).starts_with('#');
    if (!awaited.empty()) {
      if (trimmed(line) == awaited) awaited.clear();
      if (is_script) instructions.back().text.append(line) += '\n';
    } else if (is_blank) {
      if (is_continued) instructions.back().text += "\\\n";
    } else {
      const std::string_view name = is_continued ? "" : words_of(line)[0];
      if (!is_continued) instructions.push_back({lowered(name), "", number});
      instructions.back().text.append(line.substr(line.find(name) + name.size())) += '\n';
      is_continued = line.ends_with('\\');
      if (is_continued) continue;
      awaited = end_of_document(instructions.back().text);
      is_script = instructions.back().name == "run" && !contains(line, "cat ");
    }
  }
  return instructions;
}

/// `["pip", "install"]` as a shell would take it. Any other text stays as it is.
std::string in_shell_form(std::string_view text) {
  std::string joined(text);
  for (size_t at = 0; (at = joined.find("\\\n", at)) != std::string::npos;) joined[at] = ' ';
  const bool may_be_list = trimmed(text).starts_with('[') && std::ranges::count(text, '[') < 100;
  const nlohmann::json list = may_be_list ? nlohmann::json::parse(joined, nullptr, false) : nlohmann::json();
  if (!list.is_array()) return std::string(text);
  joined.clear();
  for (const nlohmann::json& word : list)
    joined += word.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace) + ' ';
  return joined;
}

struct Stage {
  /// A file or a folder of the build's context, and where it is in the image.
  struct Copy {
    fs::path from;
    fs::path to;
  };

  std::string name{};
  Shell shell{.folder = "/"};
  std::vector<Copy> copies{};
};

class Build {
 public:
  Build(Reader& reader, const Source& source)
      : reader_(reader), source_(source), contexts_(reader.folders_around(source.path)) {}

  /// That of the last stage, which is the image.
  std::vector<Plan> plans() {
    for (const Instruction& instruction : instructions_in(source_.text)) {
      if (instruction.name == "from") start_stage(instruction);
      if (instruction.name == "arg" || instruction.name == "env") assign(instruction);
      if (stages_.empty()) continue;
      if (instruction.name == "workdir") change_folder(instruction);
      if (instruction.name == "copy" || instruction.name == "add") copy(instruction);
      if (instruction.name == "run") run(instruction);
    }
    if (stages_.empty()) return {};
    Plan& plan = stage().shell.plan;
    if (has_arguments_) plan.assumptions.emplace_back("build arguments keep their defaults");
    return {plan};
  }

 private:
  Stage& stage() { return stages_.back(); }

  const Stage* stage_named(std::string_view name) const {
    const std::string wanted = lowered(name);
    for (size_t i = 0; i + 1 < stages_.size(); ++i) {
      if (stages_[i].name == wanted || std::to_string(i) == wanted) return &stages_[i];
    }
    return nullptr;
  }

  /// Options go to `options`, and the other words are returned.
  std::vector<Word> words_in(const Instruction& instruction, const Variables& variables, Variables& options) {
    const std::string text = in_shell_form(instruction.text);
    std::vector<Word> words = Lexer(reader_, text, instruction.line, variables).command();
    const auto is_option = [](const Word& word) { return word.text.starts_with("--"); };
    for (const Word& word : words | std::views::filter(is_option)) options.emplace(halves_of(word.text, '='));
    std::erase_if(words, is_option);
    return words;
  }

  void start_stage(const Instruction& instruction) {
    constexpr size_t kMostStages = 100;
    if (stages_.size() == kMostStages) throw ir::InputError("it has over 100 stages");
    Variables options;
    const std::vector<Word> words = words_in(instruction, global_arguments_, options);
    stages_.emplace_back();
    if (words.empty()) return;
    if (const Stage* parent = stage_named(words[0].text)) {
      spend_on_copy(reader_, parent->shell.variables);
      stage() = *parent;
    } else {
      start_from_image(words[0]);
    }
    stage().name = words.size() > 2 ? lowered(words[2].text) : "";
    const std::string& platform = options["--platform"];
    if (contains(platform, "arm64") || contains(platform, "aarch64") || words[0].text.starts_with("arm64v8/"))
      stage().shell.plan.machine = Machine::Arm;
    if (contains(platform, "amd64")) stage().shell.plan.machine = Machine::X86;
  }

  void start_from_image(const Word& image) {
    Image content = image_named(image.text);
    Plan& plan = stage().shell.plan;
    plan.python = {content.pythons, source_.path.string()};
    Step step;
    for (Requirement& requirement : content.packages) {
      requirement.pin.text = image.text;
      reader_.add(step.requirements, std::move(requirement), source_, image.line);
    }
    if (!step.requirements.empty()) {
      plan.steps.push_back(std::move(step));
    } else if (plan.python.versions.none()) {
      plan.assumptions.emplace_back("the base image has no torch");
    }
  }

  void assign(const Instruction& instruction) {
    Variables& variables = stages_.empty() ? global_arguments_ : stage().shell.variables;
    Variables options;
    const std::vector<Word> words = words_in(instruction, variables, options);
    if (instruction.name == "env" && words.size() > 1 && !contains(words[0].text, "=")) {
      std::string& value = variables[words[0].text] = words[1].text;
      for (const Word& word : words | std::views::drop(2)) value += ' ' + word.text;
      return;
    }
    has_arguments_ = has_arguments_ || instruction.name == "arg";
    for (const Word& word : words) {
      const auto [name, value] = halves_of(word.text, '=');
      const auto global = global_arguments_.find(name);
      if (name.size() < word.text.size()) {
        variables[std::string(name)] = value;
      } else if (global != global_arguments_.end()) {
        variables[word.text] = global->second;
      }
    }
  }

  void change_folder(const Instruction& instruction) {
    Variables options;
    for (const Word& word : words_in(instruction, stage().shell.variables, options))
      stage().shell.folder = in_image(word.text);
  }

  fs::path in_image(const fs::path& path) {
    reader_.spend(stage().shell.folder.native().size() * 16);
    return (stage().shell.folder / path / "").lexically_normal().parent_path();
  }

  void copy(const Instruction& instruction) {
    Variables options;
    const std::vector<Word> words = words_in(instruction, stage().shell.variables, options);
    if (words.size() < 2) return;
    for (const Word& from : std::span(words).first(words.size() - 1)) {
      if (options.contains("--from")) {
        copy_from_stage(stage_named(options["--from"]), from);
      } else {
        add_copy(from.text, words.back().text);
      }
    }
  }

  void add_copy(const std::string& from, const std::string& to) {
    constexpr size_t kMostCopies = 1000;
    if (stage().copies.size() == kMostCopies) throw ir::InputError("it copies over 1,000 paths");
    stage().copies.push_back({fs::path(from).relative_path(), in_image(to)});
  }

  /// A builder's environment is often all that an image has.
  void copy_from_stage(const Stage* builder, const Word& path) {
    if (!builder || builder->shell.plan.steps.empty()) return;
    const auto mentions = [&](std::string_view part) { return contains(path.text, part); };
    const bool is_folder = mentions("lib/python") || !fs::path(path.text).has_extension();
    const bool is_environment =
        std::ranges::any_of(std::array{"lib/python", "env", "conda", ".local", "/install"}, mentions) ||
        trimmed(path.text, "/") == "usr/local";
    Plan& plan = stage().shell.plan;
    if (is_environment && is_folder) {
      plan.steps = builder->shell.plan.steps;
      plan.python = builder->shell.plan.python;
    } else if (plan.steps.empty() && is_folder) {
      reader_.add(plan.steps.emplace_back().requirements, unread(path.text, "it may hold the torch of another stage"),
                  source_, path.line);
    }
  }

  void run(const Instruction& instruction) {
    const size_t copies = stage().copies.size();
    std::string_view script = instruction.text;
    size_t line = instruction.line;
    while (true) {
      line += std::ranges::count(take(script, " \t\\\n"), '\n');
      if (!script.starts_with("--")) break;
      const std::string_view option = script.substr(0, script.find_first_of(" \t\\\n"));
      if (option.starts_with("--mount=")) mount(halves_of(option, '=').second);
      script.remove_prefix(option.size());
    }
    const auto find = [this](const fs::path& path) { return in_context(path); };
    stage().shell.run(reader_, {source_, find}, in_shell_form(script), line);
    stage().copies.resize(copies);
  }

  void mount(std::string_view settings) {
    Variables values{{"type", "bind"}, {"source", "."}};
    for (const std::string_view setting : parts_of(settings, ',')) {
      const auto [key, value] = halves_of(setting, '=');
      values[std::string(key)] = value;
      if (key == "src") values["source"] = value;
      if (is_among(key, {"dst", "destination"})) values["target"] = value;
    }
    if (values["type"] == "bind" && !values.contains("from")) add_copy(values["source"], values["target"]);
  }

  /// The file that was last copied to a path of the image. The context is the Dockerfile's folder, or one above it.
  std::optional<fs::path> in_context(const fs::path& written) {
    const fs::path path = in_image(written);
    for (const Stage::Copy& copy : std::views::reverse(stage().copies)) {
      reader_.spend(256 + path.native().size());
      const fs::path inside = path.lexically_relative(copy.to);
      if (inside.empty() || *inside.begin() == "..") continue;
      const bool is_named_file =
          !inside.has_parent_path() && fnmatch(copy.from.filename().c_str(), inside.c_str(), 0) == 0;
      for (const fs::path& context : contexts_) {
        fs::path from = context / copy.from;
        if (inside == "." && reader_.has_file(from)) return from;
        if (is_named_file && reader_.has_file(from.parent_path() / inside)) return from.parent_path() / inside;
        if (reader_.has_file(from / inside)) return from / inside;
      }
    }
    return std::nullopt;
  }

  Reader& reader_;
  const Source& source_;
  const std::vector<fs::path> contexts_;
  Variables global_arguments_;
  std::vector<Stage> stages_;
  bool has_arguments_ = false;
};

}  // namespace

std::vector<Plan> plans_in_dockerfile(Reader& reader, const Source& source) { return Build(reader, source).plans(); }

}  // namespace shapeproof::torch_build
