// Reports for a person at a terminal.
#pragma once

#include "printable.h"
#include "report.h"

namespace shapeproof {

struct TextStyle {
  bool has_colour = false;
};

std::string to_text(const std::vector<FileReport>& reports, TextStyle style);
/// Only its message and place.
std::string to_text(const Diagnostic& diagnostic, const std::string& path, TextStyle style);
std::string to_text(const Diagnostic& diagnostic, const FileReport& report, TextStyle style);
std::string to_text(const Explanation& explanation, TextStyle style);
std::string to_text(const std::vector<PipelineEntry>& pipelines, TextStyle style);
std::string to_text(const ShapeListing& listing, TextStyle style);

}  // namespace shapeproof
