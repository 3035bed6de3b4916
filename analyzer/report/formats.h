// The values of `--format`, and the view that each stands for.
#pragma once

#include "text.h"

namespace shapeproof {

/// For `shapes` and `pipelines`.
std::vector<std::string> plain_formats();
std::vector<std::string> check_formats();
std::vector<std::string> explain_formats();

std::string in_format(std::string_view format, const std::vector<FileReport>& checked, TextStyle style);
std::string in_format(std::string_view format, const Explanation& explanation, TextStyle style);
std::string in_format(std::string_view format, const ShapeListing& listing, TextStyle style);
std::string in_format(std::string_view format, const std::vector<PipelineEntry>& pipelines, TextStyle style);

}  // namespace shapeproof
