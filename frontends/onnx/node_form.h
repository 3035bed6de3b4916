#pragma once

#include "model.h"
#include "schema.h"

namespace shapeproof::onnx {

/// Why ONNX Runtime would not take a node, whatever its types: for its operator, the number of its inputs and outputs,
/// or its attributes' names and kinds. Empty if it would. `schema` is null if libonnx has none for the call's opset.
std::string fault_of_form(const GraphNode& node, const ir::Call& call, const Schema* schema);

/// The part of that which is about the kinds of the attributes that the schema has.
std::string fault_of_kinds(const ir::Call& call, const Schema& schema);

}  // namespace shapeproof::onnx
