// What a diagnostic says below its message, as labelled lines.
#pragma once

#include "report.h"

namespace shapeproof {

/// A pipeline's longer formulas come from layers of arithmetic that the config's author never sees.
constexpr size_t kMaxPipelineFormula = 56;
/// A longer line, as in minified JSON, is not quoted.
constexpr size_t kMaxExcerptLength = 240;

struct Detail {
  std::string_view label;  ///< Empty if it continues the one before.
  std::string text;
};

/// Whether its own place is other than that of its first related value, and so needs an excerpt too.
bool has_own_place(const Diagnostic& diagnostic);
/// The operation that fails, where the diagnostic's place in a text file does not show it. Otherwise empty.
std::string operation_text(const Diagnostic& diagnostic);
/// The clashing sizes, as formulas and numbers.
std::vector<Detail> stack_details(const Diagnostic& diagnostic);
std::vector<Detail> size_details(const Diagnostic& diagnostic);
/// When it fails, what to do about it, and how its replay went.
std::vector<Detail> outcome_details(const Diagnostic& diagnostic, const FileReport& report);

/// All that a reader needs beside the message where no excerpt can be shown, as in an annotation or an editor:
/// lines such as "fix: set batch_size to 6 (checked)". They have been through printable().
std::vector<std::string> detail_lines(const Diagnostic& diagnostic, const FileReport& report);

}  // namespace shapeproof
