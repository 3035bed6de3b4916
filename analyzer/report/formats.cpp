#include "formats.h"

#include "html.h"
#include "json.h"
#include "repeats.h"
#include "review.h"

namespace shapeproof {

std::vector<std::string> plain_formats() { return {"text", "json"}; }
std::vector<std::string> check_formats() { return {"text", "json", "github", "gitlab", "markdown", "sarif"}; }
std::vector<std::string> explain_formats() { return {"text", "json", "html"}; }

std::string in_format(std::string_view format, const std::vector<FileReport>& checked, TextStyle style) {
  const std::vector<FileReport> reports = with_repeats_marked(checked);
  if (format == "github") return to_github(review_of(reports));
  if (format == "gitlab") return to_gitlab(review_of(reports));
  if (format == "markdown") return to_markdown(review_of(reports));
  if (format == "sarif") return to_sarif(review_of(reports));
  return format == "json" ? to_json(reports) : to_text(reports, style);
}

std::string in_format(std::string_view format, const Explanation& explanation, TextStyle style) {
  if (format == "html") return to_html(explanation);
  return format == "json" ? to_json(explanation) : to_text(explanation, style);
}

std::string in_format(std::string_view format, const ShapeListing& listing, TextStyle style) {
  return format == "json" ? to_json(listing) : to_text(listing, style);
}

std::string in_format(std::string_view format, const std::vector<PipelineEntry>& pipelines, TextStyle style) {
  return format == "json" ? to_json(pipelines) : to_text(pipelines, style);
}

}  // namespace shapeproof
