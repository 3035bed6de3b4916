// ONNX's own shape inference on a serialised model. If that fails, nothing is inferred.
#pragma once

#include "model.h"

namespace shapeproof::onnx {

/// The outputs, without the shapes that they state.
std::vector<ValueInfo> infer_outputs(std::string_view model, size_t output_count);

struct SubgraphFault {
  std::string holder;  ///< A node of the main graph.
  std::string cause;
};

/// The first node in a subgraph whose shapes cannot fit, going by the inputs and the constants alone.
std::optional<SubgraphFault> find_subgraph_fault(std::string_view model);

}  // namespace shapeproof::onnx
