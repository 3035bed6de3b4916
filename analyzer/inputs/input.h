// What is to be checked, with which settings. The later stages only read it.
#pragma once

#include <variant>

#include "../report/report.h"
#include "loaded_config.h"
#include "shapeproof/frontends/ledger.h"
#include "shapeproof/frontends/pipeline.h"
#include "shapeproof/frontends/triton.h"

namespace shapeproof {

/// An ONNX graph, or the graphs of a Triton model.
struct LoadedGraph {
  std::function<void(ir::Builder&)> lower;
  std::optional<triton::Deployment> deployment{};
};

/// Where a pipeline that is not built in comes from.
struct UsersScript {
  std::filesystem::path path;
  std::string text{};  ///< Set if it is on no disk.
  std::vector<std::filesystem::path> python_paths{};
};

/// The Python code that runs on a config, or by itself.
struct LoadedPipeline {
  config::Loading loading{};
  std::optional<pipeline::Script> script{};  ///< Nothing for a config of which all we know is that Hydra refuses it.
  std::optional<UsersScript> users_script{};
  pipeline::Footing footing{};
  data::Reach reach{};
  std::shared_ptr<data::Scanner> scanner{};
  std::vector<EffectRow> effects{};
  std::optional<launch::Command> command{};
  std::optional<pipeline::Capacity> capacity{};
  bool has_real_tensors = false;  ///< A summary has one layer for all that are like it.
  bool measures_memory = false;
};

/// One file to analyse: a graph, a Triton model, a config with its pipeline, or a pipeline by itself.
struct Input {
  std::filesystem::path path;
  Files files;
  ir::DeclaredDims dims;
  std::string pipeline_name;
  std::variant<LoadedGraph, LoadedPipeline> program;
  LoadedConfig config{};                       ///< Empty for a graph.
  std::vector<std::filesystem::path> parts{};  ///< The files that are checked as part of it, and not by themselves.

  bool is_graph() const { return std::holds_alternative<LoadedGraph>(program); }
  bool is_builtin() const { return script() && !users_script(); }
  /// A program that is checked by itself, with a command or without.
  bool is_script() const { return users_script() && users_script()->path == path; }
  /// Each of these four is null for an input that has none.
  const triton::Deployment* deployment() const;
  const pipeline::Script* script() const;
  const UsersScript* users_script() const;
  const launch::Command* command() const;
};

/// The same with one value of its config changed. Throws ir::InputError.
Input edited(const Input& input, const std::string& key, const std::string& json);
/// The same with a fix made. Throws ir::InputError.
Input edited(const Input& input, const Fix& fix);
/// The same job with other arguments. These are all the words of its command.
Input with_words(Input input, const std::vector<std::string>& words);

/// A front end, ready to run on one input.
struct Lowering {
  std::function<void(ir::Builder&)> run{};
  /// The datasets that its runs took dims from.
  std::shared_ptr<std::vector<data::Measured>> measured = std::make_shared<std::vector<data::Measured>>();
  std::shared_ptr<pipeline::OpenedSettings> opened_settings = std::make_shared<pipeline::OpenedSettings>();
  std::shared_ptr<pipeline::Ledger> ledger = std::make_shared<pipeline::Ledger>();
};

Lowering lowering_of(const Input& input, std::vector<pipeline::Varied> varied = {});

/// Of a graph: the file that holds a diagnostic's node, and what it is given. Nothing if the node is in no graph.
std::optional<triton::GraphRun> graph_run_of(const Input& input, const std::string& node,
                                             const std::map<std::string, int64_t>& sizes, ir::Fill fill);

}  // namespace shapeproof
