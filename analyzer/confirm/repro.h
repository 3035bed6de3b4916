#pragma once

#include "../report/report.h"
#include "../subject.h"

namespace shapeproof {

/// A short Python script that raises a break's error: under PyTorch for a pipeline, and ONNX Runtime for a graph.
/// Nothing if no tensor operation fails.
std::optional<std::string> repro_script(const Subject& subject, const Diagnostic& diagnostic);

}  // namespace shapeproof
