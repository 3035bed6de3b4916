// What PyTorch's exporters record about where a node came from.
#pragma once

#include <string>
#include <string_view>

namespace shapeproof::onnx {

/// The innermost module in a `pkg.torch.onnx.name_scopes` list, such as `['', 'encoder.attn', 'view_3']`.
std::string module_from_scopes(std::string_view scopes);

/// The module in a TorchScript exporter's node name, such as `/encoder/layer.0/attn/Reshape_1`.
std::string module_from_node_name(std::string_view name);

/// `file:line` of the innermost frame outside PyTorch, in either exporter's stack trace.
std::string source_from_stack_trace(std::string_view trace);

}  // namespace shapeproof::onnx
