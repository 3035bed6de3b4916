#pragma once

#include "shapeproof/ir/program.h"

namespace shapeproof::onnx {

/// The kernel that a call needs, if the standard allows the call and ONNX Runtime 1.24 is known to lack that on the
/// CPU. Otherwise empty. It is no fault of the graph's: other providers and releases have other kernels.
std::string missing_kernel(const ir::Call& call, ir::DType type);

}  // namespace shapeproof::onnx
