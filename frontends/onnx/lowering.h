#pragma once

#include "model.h"
#include "shapeproof/ir/builder.h"

namespace shapeproof::onnx {

using ValueIds = std::vector<ir::ValueId>;
using Attributes = std::vector<std::pair<std::string, ir::Attribute>>;

class Claims;

/// A node's call, with the name and the attributes that it gets from the caller of the function that it is in, if any.
std::shared_ptr<const ir::Call> resolve(const GraphNode& node, const ir::Call* caller);
/// The caller as the function's nodes see it. `depth` counts the calls around it. May throw ir::InputError.
std::shared_ptr<const ir::Call> enter(const Function& function, const ir::Call& call, size_t input_count, int depth);

/// One run through one graph, subgraph or function body.
class Frame {
 public:
  /// The nodes' names start with `scope > `, unless that is empty.
  Frame(const Model& model, ir::Builder& builder, const std::string& scope = "");

  ir::Builder& builder() const { return builder_; }
  /// Has a value stand in for an initializer. The name must outlive the frame.
  void replace_stored(std::string_view name, ir::ValueId value) { replaced_[name] = value; }
  ValueIds run(const Graph& graph, const ValueIds& inputs, Claims* claims = nullptr);
  /// Runs a subgraph, which sees the names of this frame.
  ValueIds run_nested(const Graph& graph, const ValueIds& inputs) const;

 private:
  /// Ends the run if the model's refusal stands at this place of the main graph.
  void refuse_at(const Graph& graph, size_t position) const;
  ir::ValueId lookup(Slot slot) const;
  ValueIds run_node(const GraphNode& node) const;
  ValueIds call_function(const Function& function, const std::shared_ptr<const ir::Call>& call, ValueIds inputs) const;

  const Model& model_;
  ir::Builder& builder_;
  const Frame* enclosing_ = nullptr;
  ValueIds slots_;
  std::map<std::string_view, ir::ValueId> replaced_;
  // Inside a function: the call, with the defaults added to its attributes.
  std::shared_ptr<const ir::Call> caller_;
  int call_depth_ = 0;
};

/// Runs the main graph. There are no outputs if its opset is too old to follow.
ValueIds lower(const Model& model, Frame frame, const ValueIds& inputs, Claims* claims = nullptr);

/// A node whose work is done by subgraphs.
struct ControlNode {
  const Frame& frame;
  const GraphNode& node;
  std::shared_ptr<const ir::Call> call;
  ValueIds inputs;
};

/// Null unless the operator is If, Loop, Scan or SequenceMap.
using ControlRule = ValueIds (*)(const ControlNode&);
ControlRule find_control_rule(std::string_view name);

/// Adds an operator whose outputs are all unknown, and says why.
ValueIds give_up(ir::Builder& builder, std::shared_ptr<const ir::Call> call, size_t output_count, std::string reason);

}  // namespace shapeproof::onnx
