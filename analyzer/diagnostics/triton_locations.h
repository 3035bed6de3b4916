// Findings in a Triton model, which point at its config.pbtxt as well as at a graph's nodes.
#pragma once

#include "../report/report.h"
#include "../verdict/analysis.h"

namespace shapeproof {

/// Only for an input with a deployment.
void locate_in_deployment(Diagnostic& diagnostic, const Input& input, const Analysis& analysis,
                          Issue::Instance instance);

}  // namespace shapeproof
