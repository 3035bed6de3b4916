// What the user has asked not to hear of: `rules:` in shapeproof.yaml, and `# shapeproof: ignore[rule]` comments.
#pragma once

#include "../inputs/declarations.h"
#include "../report/report.h"

namespace shapeproof {

/// A diagnostic's severity, or the level that is set for its rule unless that is `off`.
Severity level_of(const Diagnostic& diagnostic, const Declarations& declared);

/// Sets each diagnostic's severity to its rule's level, and drops those that are off or that a comment covers.
void suppress(FileReport& report, const Declarations& declared, const Files& files);

/// The text of the comment that covers a rule on its own line, or on the next if it stands alone.
std::string ignore_comment(std::string_view rule);

}  // namespace shapeproof
