// What ONNX Runtime checks before it runs anything: in every node, whether or not that is ever reached.
#pragma once

#include "model.h"

namespace shapeproof::onnx {

/// Reads a model, brings an old opset up to date, and notes whether the runtime would load it.
/// Throws ir::InputError.
Model load_model(const Files& files, const std::filesystem::path& path);

/// Sets the model's refusal if a node does not fit its schema, or a stored type is not the one that is derived.
/// May throw ir::InputError.
void verify(Model& model);

}  // namespace shapeproof::onnx
