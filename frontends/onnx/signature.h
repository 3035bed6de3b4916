// The shapes that a graph states: binding for its inputs, and mere claims everywhere else.
#pragma once

#include <unordered_map>

#include "model.h"
#include "shapeproof/ir/builder.h"

namespace shapeproof::onnx {

/// Adds the graph's inputs, with a dim for each size that is not a number.
std::vector<ir::ValueId> define_inputs(ir::Builder& builder, const Graph& graph);

/// The size of one axis of an input, as define_inputs() gives it.
Expr input_size(ir::Workspace& workspace, const Graph& graph, const ValueInfo& input, const StatedDim& dim,
                size_t axis);

/// Warns of the first stored shape that the graph does not produce. The others mostly follow from it.
class Claims {
 public:
  Claims(ir::Builder& builder, const Graph& graph);
  void check(const std::string& name, const ir::Value& value);

 private:
  std::optional<Expr> size_of(const StatedDim& dim);

  ir::Builder& builder_;
  std::unordered_map<std::string_view, const ValueInfo*> claims_;
  std::unordered_map<std::string_view, std::optional<Expr>> parsed_;
};

}  // namespace shapeproof::onnx
