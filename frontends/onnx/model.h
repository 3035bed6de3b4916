// An ONNX model without its weights, and without protobuf.
#pragma once

#include <filesystem>
#include <map>

#include "shapeproof/frontends/files.h"
#include "shapeproof/ir/program.h"

namespace shapeproof::onnx {

/// A size as a graph states it: a number, a name or expression, or neither.
struct StatedDim {
  std::optional<int64_t> value;
  std::string name;
};

struct ValueInfo {
  enum class Kind : uint8_t { Tensor, Sequence, Other };

  std::string name;
  Kind kind = Kind::Other;
  ir::DType type = ir::DType::Unknown;
  std::optional<std::vector<StatedDim>> dims{};
};

struct GraphNode;

struct Graph {
  std::vector<ValueInfo> inputs;
  std::vector<ValueInfo> outputs;
  std::vector<ValueInfo> claims;
  /// The initializers as Constant nodes, then the others, each after those that it reads.
  std::vector<GraphNode> nodes;
};

struct Subgraph {
  std::string attribute;
  Graph graph;
};

struct GraphNode {
  std::shared_ptr<const ir::Call> call;
  std::vector<std::string> inputs{};  ///< An empty name is an input left out.
  std::vector<std::string> outputs{};
  std::vector<Subgraph> subgraphs{};
  /// In a function: attributes that take the value of one of the function's, by name.
  std::vector<std::pair<std::string, std::string>> references{};
  std::string overload{};
};

struct Function {
  Graph body;
  std::vector<std::pair<std::string, ir::Attribute>> defaults;
};

struct Model {
  Graph graph;
  int64_t opset = 0;
  /// By the name that calls have, and overload.
  std::map<std::pair<std::string, std::string>, Function> functions;
  /// The initializers that are inputs too, and that a caller may replace.
  std::vector<ValueInfo> optional_inputs{};
};

/// Throws ir::InputError.
Model read_model(const Files& files, const std::filesystem::path& path);

/// The outputs of a serialised model as ONNX's own inference finds them, without the shapes that they state.
/// Throws ir::InputError.
std::vector<ValueInfo> infer_outputs(std::string_view model);

/// Orders the nodes, here and in subgraphs. Throws ir::InputError on a cycle, or a name that is undefined or
/// defined twice.
void sort_nodes(Graph& graph);

}  // namespace shapeproof::onnx
