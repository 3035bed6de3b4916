// Reports for programs. Fields may be added; none is removed or changes meaning within a version.
#pragma once

#include "report.h"

namespace shapeproof {

std::string to_json(const std::vector<FileReport>& reports);
std::string to_json(const Explanation& explanation);
std::string to_json(const std::vector<PipelineEntry>& pipelines);
std::string to_json(const ShapeListing& listing);

}  // namespace shapeproof
