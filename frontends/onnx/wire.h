#pragma once

#include <filesystem>
#include <string>

namespace shapeproof::onnx {

/// The serialised model with the data of large tensors cut out. Their bytes are never read.
/// Throws ir::InputError.
std::string read_without_weights(const std::filesystem::path& path);

}  // namespace shapeproof::onnx
