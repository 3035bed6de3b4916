// Tells "broken" from "has limits".
#pragma once

#include "analysis.h"

namespace shapeproof {

struct Judgement {
  bool is_error = false;
  Point counterexample{};  ///< The smallest that shows the severity, with a value for every dim.
};

/// One for each of the analysis's breaks, or of those given. A break is an error if, for some declared sizes, no choice
/// of the other dims avoids it (those with a typical value are held at it), or if it confines an undeclared axis of a
/// graph to one size, and no weight does.
std::vector<Judgement> judge_breaks(Analysis& analysis, const std::vector<Issue>& breaks);
inline std::vector<Judgement> judge_breaks(Analysis& analysis) { return judge_breaks(analysis, analysis.breaks()); }

/// The one value that a dim takes wherever `condition` holds, if its range has others.
std::optional<int64_t> only_value(Solver& solver, Cond condition, Symbol dim);

/// The operator that holds a dim's one working value. A Reshape may do so unnoticed, and leave the failure to another.
const std::string& holder_of(Issue::Instance instance, Expr dim, int64_t value);

}  // namespace shapeproof
