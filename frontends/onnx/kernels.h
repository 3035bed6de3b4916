#pragma once

#include "shapeproof/ir/program.h"
#include "type.h"

namespace shapeproof::onnx {

/// The kernel that a call needs, if the standard allows the call and ONNX Runtime 1.24 is known to lack that on the
/// CPU. Otherwise empty. It is no fault of the graph's: other providers and releases have other kernels.
std::string missing_kernel(const ir::Call& call, InputTypes inputs);

/// Where it has no kernel, the runtime expands an operator into others, by a recipe of ONNX's. A few of those recipes
/// do not take all the types that their operators do, and the model then fails to load.
bool has_ill_typed_expansion(const ir::Call& call, InputTypes inputs);

}  // namespace shapeproof::onnx
