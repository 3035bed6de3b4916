#pragma once

#include "model.h"

namespace shapeproof::onnx {

/// infer_outputs() in a child process, since ONNX's own inference crashes or runs away on some malformed graphs.
/// If it fails, nothing is inferred, as when it throws. No other thread may run meanwhile, since the child would
/// inherit its locks.
std::vector<ValueInfo> infer_apart(std::string_view model, size_t output_count);

}  // namespace shapeproof::onnx
