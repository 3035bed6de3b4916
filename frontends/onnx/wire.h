#pragma once

#include <string>
#include <string_view>

namespace shapeproof::onnx {

/// The serialised model with the data of large tensors cut out. Their bytes are never read.
/// Throws ir::InputError.
std::string without_weights(std::string_view bytes);

}  // namespace shapeproof::onnx
