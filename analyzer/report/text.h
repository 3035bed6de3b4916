// Reports for a person at a terminal.
#pragma once

#include "report.h"

namespace shapeproof {

struct TextStyle {
  bool has_colour = false;
};

std::string to_text(const std::vector<FileReport>& reports, TextStyle style);
std::string to_text(const Diagnostic& diagnostic, const std::string& path, TextStyle style);
std::string to_text(const Explanation& explanation, TextStyle style);
std::string to_text(const std::vector<PipelineEntry>& pipelines, TextStyle style);
std::string to_text(const ShapeListing& listing, TextStyle style);

/// Escapes control characters and bytes that are not UTF-8, so that a name cannot drive the terminal.
std::string printable(std::string_view text);

}  // namespace shapeproof
