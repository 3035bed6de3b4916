// The smallest edit to a config that makes a failure go away. Every edit is analysed again before it is shown.
#pragma once

#include "../report/report.h"
#include "blame.h"
#include "edits.h"
#include "levers.h"
#include "severity.h"

namespace shapeproof {

/// An integer or a list length of the config that, changed alone, lets the failing sizes pass.
struct Lever {
  config::NodePtr node;
  std::vector<int64_t> values;  ///< The nearest that pass, nearest first.
  std::string works_when;       ///< Which values pass, if that is short to say.
};

/// Those that take the smallest relative change come first.
std::vector<Lever> find_levers(const Input& input, const Blame& blame, const Point& failing, Edits edits = Edits::Best);

/// For an error, edits that each leave no error. For a warning, those that the pipeline offers and that leave no break.
/// The best comes first.
std::vector<Fix> find_fixes(const Input& input, Analysis& analysis, const Issue& issue, const Judgement& judgement,
                            const Blame& blame, Edits edits);

}  // namespace shapeproof
