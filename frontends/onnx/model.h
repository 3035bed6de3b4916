// An ONNX model without its weights, and without protobuf.
#pragma once

#include <filesystem>
#include <map>

#include "shapeproof/frontends/files.h"
#include "shapeproof/frontends/onnx.h"
#include "shapeproof/ir/program.h"
#include "type.h"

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
  bool is_optional = false;
  bool lacks_element_type = false;

  Type full_type() const { return {type, kind == Kind::Sequence, is_optional}; }
};

/// Where a value is kept while its graph is walked, so that no pass has to look its name up again.
struct Slot {
  static constexpr uint32_t kLeftOut = UINT32_MAX;

  uint32_t index = kLeftOut;  ///< The graph's inputs come first.
  uint32_t graphs_out = 0;    ///< 1 for the graph around this one.
};

struct GraphNode;

struct Graph {
  std::vector<ValueInfo> inputs;
  std::vector<ValueInfo> outputs;
  std::vector<ValueInfo> claims;
  /// The initializers as Constant nodes, then the others, each after those that it reads.
  std::vector<GraphNode> nodes;
  std::vector<Slot> output_slots{};
  uint32_t slot_count = 0;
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
  /// What the runtime would refuse it for, of the things that only its message shows.
  std::string fault{};
  std::vector<Slot> input_slots{};
  uint32_t first_output_slot = 0;
  /// The values of the graphs around it whose names its outputs use again.
  std::vector<std::pair<std::string, Slot>> shadowed{};
};

struct Function {
  Graph body;
  std::vector<std::pair<std::string, ir::Attribute>> defaults;
};

/// Why ONNX Runtime would not load a model.
struct Refusal {
  struct Operand {
    Type type;
    std::string name;
    Slot slot;
  };

  ir::Problem problem;
  std::string cause;
  std::shared_ptr<const ir::Call> call;
  /// How many nodes of the main graph lead up to it.
  size_t position = 0;
  /// For types in the main graph: values that must have one type, which must be among `allowed` unless that is empty.
  std::vector<Operand> operands{};
  std::vector<Type> allowed{};
};

struct Model {
  Graph graph;
  int64_t opset = 0;
  /// By the name that calls have, and overload.
  std::map<std::pair<std::string, std::string>, Function> functions;
  /// The initializers that are inputs too, and that a caller may replace.
  std::vector<ValueInfo> optional_inputs{};
  std::optional<Refusal> refusal{};
  /// Why it may not load, or not mean what the rules say.
  std::vector<std::string> doubts{};
  std::vector<std::string> assumptions{};

  /// Earlier opsets broadcast differently.
  bool is_too_old() const { return opset != 0 && opset < kOldestOpset; }
};

/// Where a model's external data lies.
struct Folder {
  Files files;
  std::filesystem::path model;
};

/// These take a model as it is stored; see load_model(). They throw ir::InputError.
Model read_model(std::string_view serialised, const Folder& folder);
Model read_model(const Files& files, const std::filesystem::path& path);

/// Fills in the slots and orders the nodes, here and in subgraphs. Throws ir::InputError on a cycle, or a name that is
/// undefined or defined twice.
void link_nodes(Graph& graph);

}  // namespace shapeproof::onnx
