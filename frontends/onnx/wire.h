#pragma once

#include <string>

#include "shapeproof/frontends/files.h"

namespace shapeproof::onnx {

/// The key in a tensor's `external_data` that tells of data that was cut out: its length if it was raw, or else
/// nothing.
constexpr const char* kCutBytes = "bytes cut out";

/// The serialised model with the data of large tensors cut out. Their bytes are never read.
/// Throws ir::InputError.
std::string without_weights(const Files& files, const std::filesystem::path& path);

}  // namespace shapeproof::onnx
