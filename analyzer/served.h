// Findings in a served model, which point at its config.pbtxt as well as at a graph's nodes.
#pragma once

#include "report/report.h"
#include "subject.h"

namespace shapeproof {

/// Only for a subject with a deployment.
void locate_in_deployment(Diagnostic& diagnostic, const Subject& subject, Analysis& analysis, Issue::Instance instance);

}  // namespace shapeproof
