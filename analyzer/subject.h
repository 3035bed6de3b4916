#pragma once

#include "analysis.h"
#include "declarations.h"
#include "shapeproof/frontends/pipeline.h"
#include "shapeproof/frontends/triton.h"

namespace shapeproof {

/// One file to analyse: a graph, a served model, a config with its pipeline, or a pipeline by itself.
class Subject {
 public:
  /// Nothing if no front end recognises the file. Throws ir::InputError.
  static std::optional<Subject> open(const Files& all, const std::filesystem::path& path, const Declarations& declared);

  const std::filesystem::path& path() const { return job_.path; }
  const Files& files() const { return job_.files; }
  const std::string& pipeline_name() const { return pipeline_name_; }
  const ir::DeclaredDims& dims() const { return dims_; }
  /// A served model counts as one.
  bool is_graph() const { return static_cast<bool>(graph_); }
  /// False for a config of which all we know is that Hydra refuses it.
  bool is_recognised() const { return graph_ || script_; }
  /// Null unless it is a served model.
  const triton::Deployment* deployment() const { return deployment_ ? &*deployment_ : nullptr; }
  bool is_builtin() const { return script_ && users_script_.path.empty(); }
  /// Null for a graph.
  const pipeline::Script* script() const { return script_ ? &*script_ : nullptr; }
  /// Of a pipeline that is not built in.
  struct UsersScript {
    std::filesystem::path path{};
    std::string text{};  ///< Set if it is on no disk.
    std::vector<std::filesystem::path> python_paths{};
  };
  const UsersScript& users_script() const { return users_script_; }
  const config::Document& document() const { return document_; }

  Lowering lowering(std::vector<pipeline::Varied> varied = {}) const;
  /// Of a graph: the file that holds a diagnostic's node, and what it is given. Nothing if the node is in no graph.
  std::optional<triton::GraphRun> run_of(const std::string& node, const std::map<std::string, int64_t>& sizes,
                                         ir::Fill fill) const;
  /// The config value that is written at a key, as an ir::Cause names it.
  config::NodePtr setting(const std::string& key) const;
  /// That or, where the key holds a reference, the value that it leads to.
  config::NodePtr value_at(const std::string& key) const;
  /// What the file has at a key, without the overrides.
  config::NodePtr written(const std::string& key) const { return written_ ? config::find(written_, key) : nullptr; }
  /// The keys of the integers, and those that only the overrides have.
  std::vector<std::string> integer_keys() const;
  std::vector<std::string> added_keys() const;
  /// The same with one value changed. Throws ir::InputError.
  Subject edited(const std::string& key, const std::string& json) const;
  /// The config as other files would give it. Throws ir::InputError.
  config::Document reloaded(const Files& others) const { return config::load(others, path(), overrides_); }

 private:
  void adopt(const triton::Deployment& deployment);
  void adopt(config::Document document);
  void index(const config::NodePtr& node);

  std::string pipeline_name_;
  ir::DeclaredDims dims_;
  std::vector<std::string> overrides_;
  std::function<void(ir::Builder&)> graph_;
  std::optional<triton::Deployment> deployment_;
  std::optional<pipeline::Script> script_;
  UsersScript users_script_;
  pipeline::Job job_;
  config::Document document_;
  config::Loading loading_;
  config::NodePtr written_;
  std::map<std::string, config::NodePtr> settings_;
};

bool has_onnx_name(const std::filesystem::path& path);

/// For explain and shapes: opens a file in its project, and refuses one that nothing recognises.
Subject open_named(const std::filesystem::path& path, const Declarations& flags);

}  // namespace shapeproof
