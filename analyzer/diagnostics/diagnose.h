// From findings to diagnostics that a person can act on. Nothing here runs a front end again.
#pragma once

#include "../verdict/findings.h"

namespace shapeproof {

/// The verdict, with errors first, then warnings, then notes on what is unknown.
FileReport diagnose(const Input& input, Analysis& analysis, const Findings& findings);

/// Whether two diagnostics are of the same rule and operation, wherever their lines have moved.
inline bool is_same_finding(const Diagnostic& a, const Diagnostic& b) {
  return a.rule == b.rule && a.location.op == b.location.op && a.location.module == b.location.module;
}

}  // namespace shapeproof
