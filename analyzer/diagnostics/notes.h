// What stands in the way of a proof.
#pragma once

#include "../report/report.h"
#include "../verdict/analysis.h"

namespace shapeproof {

/// One for each failure of which the solver could not tell whether it happens.
std::vector<Diagnostic> notes_for_undecided(const Input& input, Analysis& analysis);

/// One for each reason and operator type, since a graph repeats its layers.
std::vector<Diagnostic> notes_for_gaps(const Input& input, Analysis& analysis);

}  // namespace shapeproof
