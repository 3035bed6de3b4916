#pragma once

#include <functional>
#include <optional>
#include <string>

namespace shapeproof::onnx {

/// Calls libonnx in a child process, since its inference and its converter crash or run away on some malformed graphs.
/// The limits allow for a graph of `graph_size` bytes. Nothing if the child does not get to the end.
std::optional<std::string> apart(size_t graph_size, const std::function<std::string()>& work);

}  // namespace shapeproof::onnx
