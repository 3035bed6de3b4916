// Every rule that a diagnostic can name. docs/rules.md has a section for each, which opens with its summary.
#pragma once

#include <span>

#include "report.h"

namespace shapeproof {

struct Rule {
  std::string_view name;
  Severity severity;  ///< The usual one. A failure that is only a limit is a warning.
  std::string_view summary;
  std::string_view help;
};

/// Its notes are about no one job, and so are listed apart.
constexpr std::string_view kUnreachedChange = "unreached-change";

std::span<const Rule> rules();
std::vector<std::string_view> rule_names();

}  // namespace shapeproof
