#pragma once

#include "../inputs/input.h"
#include "../report/report.h"

namespace shapeproof {

/// A short Python script that raises a break's error: under PyTorch for a pipeline, and ONNX Runtime for a graph.
/// Nothing if no tensor operation fails.
std::optional<std::string> repro_script(const Input& input, const Diagnostic& diagnostic);

}  // namespace shapeproof
