#pragma once

#include "fix/edits.h"
#include "report/report.h"
#include "subject.h"

namespace shapeproof {

/// The verdict, with errors first, then warnings, then notes on what is unknown.
/// `shown` are the analysis's breaks, or those of them that are of interest.
FileReport diagnose(const Subject& subject, Analysis& analysis, const std::vector<Issue>& shown, Edits edits);

/// Whether two diagnostics are of the same rule and operation, wherever their lines have moved.
inline bool is_same_finding(const Diagnostic& a, const Diagnostic& b) {
  return a.rule == b.rule && a.location.op == b.location.op && a.location.module == b.location.module;
}

}  // namespace shapeproof
