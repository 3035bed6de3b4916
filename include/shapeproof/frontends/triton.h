// A model of Triton Inference Server: its config.pbtxt, with the graphs and the other models that it leads to.
#pragma once

#include <filesystem>

#include "shapeproof/frontends/files.h"
#include "shapeproof/ir/builder.h"

namespace shapeproof::triton {

/// Where a value is written. Lines and columns count from 1, and the line is 0 for a value that is not written.
struct Place {
  std::string path{};
  size_t line = 0;
  size_t column = 0;
  size_t end_column = 0;  ///< 0 if it ends on a later line.
  std::string label{};
};

/// What one graph is given, in the course of one request.
struct GraphRun {
  std::filesystem::path path;
  std::string node;  ///< As the graph itself names it.
  std::map<std::string, std::vector<int64_t>> shapes{};
};

/// `MODEL/config.pbtxt`, or an alternative to it in `MODEL/configs/`.
bool has_config_name(const std::filesystem::path& path);

/// Whether a file that a folder happens to hold is a model's config, and no template with `${...}` left to fill in.
bool is_finished_config(const Files& files, const std::filesystem::path& path);

class Deployment {
 public:
  /// Nothing for a file with fields, none of them Triton's. `overrides` are as for `--set`. Throws ir::InputError.
  static std::optional<Deployment> open(const Files& files, const std::filesystem::path& path,
                                        const std::vector<std::string>& overrides);

  /// The declared dims, with the batch kept to the sizes that the server lets through.
  ir::DeclaredDims with_batch(ir::DeclaredDims declared) const;
  /// Adds what stops the model from loading or, if nothing does, the way of a request through it.
  void lower(ir::Builder& builder) const;
  /// Why no request is followed. Empty if one is.
  std::string obstacle() const;
  /// The graphs that its own versions run.
  std::vector<std::filesystem::path> graphs() const;

  /// The config's lines behind a finding of lower(), of which there is at least one. The first matters most.
  std::vector<Place> places(const ir::Site& site, Cond when, const std::vector<ir::Cause>& causes) const;
  /// Nothing if the node is in no graph, or if a request of these sizes does not get there.
  std::optional<GraphRun> run_of(const std::string& node, const std::map<std::string, int64_t>& sizes,
                                 ir::Fill fill) const;

 private:
  struct State;
  std::shared_ptr<State> state_;
};

}  // namespace shapeproof::triton
