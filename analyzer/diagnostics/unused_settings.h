// Warnings about flags and settings that have no effect, so that a slip does not pass for a proof.
#pragma once

#include "../project/project.h"
#include "../report/report.h"
#include "../verdict/analysis.h"

namespace shapeproof {

/// One for each declared name that is not among `ranges`.
std::vector<Diagnostic> warn_of_unknown_dims(const ir::DeclaredDims& declared, const std::vector<DimRange>& ranges,
                                             const std::vector<std::string>& integer_keys);

/// One for each key that `--set` adds and that had no bearing on any size or decision.
std::vector<Diagnostic> warn_of_unused_settings(const Input& input, const Analysis& analysis);

Diagnostic warn_of_unused_data();

/// One for each of these patterns of `files:` that covers no file of the project.
std::vector<Diagnostic> warn_of_unused_patterns(const Project& project, std::vector<WrittenName> patterns);

}  // namespace shapeproof
