#include "formats.h"

#include "json.h"

namespace shapeproof {

std::vector<std::string> plain_formats() { return {"text", "json"}; }
std::vector<std::string> check_formats() { return plain_formats(); }
std::vector<std::string> explain_formats() { return plain_formats(); }

std::string in_format(std::string_view format, const std::vector<FileReport>& reports, TextStyle style) {
  return format == "json" ? to_json(reports) : to_text(reports, style);
}

std::string in_format(std::string_view format, const Explanation& explanation, TextStyle style) {
  return format == "json" ? to_json(explanation) : to_text(explanation, style);
}

std::string in_format(std::string_view format, const ShapeListing& listing, TextStyle style) {
  return format == "json" ? to_json(listing) : to_text(listing, style);
}

std::string in_format(std::string_view format, const std::vector<PipelineEntry>& pipelines, TextStyle style) {
  return format == "json" ? to_json(pipelines) : to_text(pipelines, style);
}

}  // namespace shapeproof
