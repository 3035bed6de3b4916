#pragma once

#include <string>

#include "../data/reader.h"

namespace shapeproof::onnx {

/// A model or its external data, neither mapped nor read whole if it is on the disk. Throws ir::InputError.
data::Reader open_in_parts(const Files& files, const std::filesystem::path& path);

/// The serialised model with the data of large tensors cut out. Their bytes are never read.
/// Throws ir::InputError.
std::string without_weights(data::Reader file);

}  // namespace shapeproof::onnx
