// The lines of the config, and of the Python code, that a diagnostic points at.
#pragma once

#include "../report/report.h"
#include "../verdict/blame.h"
#include "../verdict/written_values.h"

namespace shapeproof {

/// Points a diagnostic at the lines of the config that have a part in it, with its fix's first, or else at the Python
/// code. That of a plain graph stays at its node.
void point_at_causes(Diagnostic& diagnostic, const Input& input, const Analysis& analysis, Issue::Instance instance);

/// The same for a pipeline whose blame is known.
void locate(Diagnostic& diagnostic, const Input& input, const Blame& blame, const ir::Site& site);

}  // namespace shapeproof
