// Pipelines: Python scripts that say what a framework, or the user's own code, does with a config.
#pragma once

#include <functional>

#include "shapeproof/frontends/coverage.h"
#include "shapeproof/frontends/effects.h"
#include "shapeproof/frontends/launch.h"
#include "shapeproof/frontends/loader.h"
#include "shapeproof/frontends/samples.h"
#include "shapeproof/ir/builder.h"

namespace shapeproof::python {
class Sources;
struct Source;
}  // namespace shapeproof::python

namespace shapeproof::pipeline {

/// An integer of the config, or the length of a list in it, that is free. The dim of this name stands for it.
struct Varied {
  std::string name;
  config::NodePtr node;
};

/// An integer's value or a list's length. Nothing for what cannot vary.
inline std::optional<int64_t> size_of(const config::Node& node) {
  if (node.kind == config::Node::Kind::Integer) return node.integer;
  return node.items.empty() ? std::nullopt : std::optional(std::ssize(node.items));
}

/// The values of the configs that a program reads by itself, by the names of their causes.
using OpenedSettings = std::map<std::string, config::NodePtr>;

struct Ledger;

/// What a verdict of a built-in pipeline rests on.
struct Footing {
  std::string release{};     ///< Empty for the default.
  std::string assumption{};  ///< Names the upstream version that is summarised.
  std::string obstacle{};    ///< Set if the framework's source is at hand, and is not what the summary is of.
};

/// `folders` are those in which the job's modules are found.
Footing footing_of(std::string_view builtin, const std::string& release, const Files& files,
                   const std::vector<std::filesystem::path>& folders);

/// The memory of the device that a job's model is on.
struct Capacity {
  int64_t bytes;
  std::string origin;  ///< Such as `--memory`.
  bool is_only_of_gpu = false;
};

/// What a script is run on.
struct Job {
  std::filesystem::path path;
  config::NodePtr config{};  ///< For a script, it holds only what `--set` gives.
  Footing footing{};
  std::vector<Varied> varied{};
  Files files{};
  data::Reach reach{};
  std::shared_ptr<data::Scanner> scanner{};
  std::vector<EffectRow> effects{};
  /// Each run adds the datasets that its dims come from.
  std::shared_ptr<std::vector<data::Measured>> measured{};
  std::shared_ptr<OpenedSettings> opened_settings = std::make_shared<OpenedSettings>();
  std::shared_ptr<Ledger> ledger{};
  /// Over all cases, each of which builds the model anew.
  int64_t max_steps = 120'000'000;
  /// Whether the script fails when it reads a value that `is_dangling`.
  bool dangling_raises = false;
  /// Without one, a script that needs arguments or variables is not blamed.
  std::optional<launch::Command> command{};
  /// With a capacity, memory is always measured.
  std::optional<Capacity> capacity{};
  bool measures_memory = false;
};

/// Whether a built-in pipeline may read this file as it runs, beside the config that it is given.
inline bool may_be_read(const std::filesystem::path& path) {
  return path.extension() == ".onnx" || data::has_sample_name(path) || path.extension() == ".json" ||
         !path.has_extension();
}

/// What the top level of a script does, going by its text.
enum class Activity : uint8_t {
  Defines,  ///< Functions or classes, with imports and constants.
  SetsUp,   ///< Imports and constants alone; or beside definitions that it never uses, calls such as for a logger.
  Runs,
};

class Script {
 public:
  /// A user's script, whose imports are looked up in `folders`. Throws ir::InputError.
  Script(const Files& files, const std::filesystem::path& path, std::vector<std::filesystem::path> folders);
  /// The script of a command. `folders` are the project's root, and then those with libraries. Throws ir::InputError.
  Script(const Files& files, const launch::Command& command, std::vector<std::filesystem::path> folders);
  /// One of builtin_names().
  explicit Script(std::string_view builtin);
  /// What takes a built-in pipeline's place by running its framework's source. Nothing unless that is installed in one
  /// of the folders, of which the first is the project's root.
  static std::optional<Script> from_source(std::string_view builtin, const Files& files,
                                           std::vector<std::filesystem::path> folders);

  /// The same script, read anew from other files. Throws ir::InputError.
  Script over(const Files& files) const;

  /// A function that runs the script as often as needed. It may throw ir::InputError.
  std::function<void(ir::Builder&)> lowering(Job job) const;

  /// What the script's text says about it, without running it.
  struct Outline {
    struct Dim {
      std::string name;
      ir::Range range{};
      std::optional<int64_t> typical{};
      bool is_optional = false;
      bool is_per_sample = false;
      std::string about{};
    };

    std::string summary{};
    std::string upstream{};
    std::vector<std::string> releases{};  ///< The default first.
    std::vector<Dim> dims{};
  };
  Outline outline() const;
  Activity activity() const;

  /// What all runs of it and of its copies have executed so far.
  const Coverage& coverage() const;

 private:
  Script(std::shared_ptr<python::Sources> sources, const python::Source* main)
      : sources_(std::move(sources)), main_(main) {}

  std::shared_ptr<python::Sources> sources_;
  const python::Source* main_;
};

/// Whether a text is one Python expression.
bool is_expression(const std::string& text);

/// A class that has a `forward` method.
struct ModuleClass {
  std::string name;
  std::vector<std::string> arguments{};  ///< Those that its constructor requires.
  std::vector<std::string> inputs{};     ///< Those that `forward` requires.
  std::set<std::string> mentions{};      ///< The names in its code.
};

/// Throws ir::InputError.
std::vector<ModuleClass> module_classes_in(const Files& files, const std::filesystem::path& path);

/// The names and texts of the files of `shapeproof`, the package with which a script runs under real PyTorch.
std::vector<std::pair<std::string_view, std::string_view>> python_package();

std::vector<std::string_view> builtin_names();

/// Readies the built-in pipelines and the model of PyTorch, for a process whose forked copies would each do so anew.
void load_builtins();

/// The built-in pipeline for a config, from its content.
std::optional<std::string_view> recognise(const config::NodePtr& root);

/// How a config is loaded by the framework of a built-in pipeline or, for any other name, by the one that it suggests.
config::Loading loading_of(std::string_view builtin, const config::Document& document, const Files& files,
                           const ir::DeclaredDims& dims);

/// Adds the objections to a run. That goes on, to find what would fail once they are met.
void lower(const config::Loading& loading, ir::Builder& builder);

/// False if a file with this text is surely for no built-in pipeline. Far quicker than reading it as a config.
bool may_be_recognised(std::string_view text);

}  // namespace shapeproof::pipeline
