// SARIF 2.1.0, within what GitHub's code scanning accepts.
#include <fmt/format.h>

#include <algorithm>

#include "json_text.h"
#include "printable.h"
#include "review.h"
#include "rules.h"
#include "uri.h"

namespace shapeproof {
namespace {

constexpr const char* kSchema =
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";
/// GitHub keeps no more than these, and refuses a file with many more.
constexpr size_t kMaxResults = 5000;
constexpr size_t kMaxRelated = 100;
constexpr size_t kMaxLabelLength = 200;

constexpr Rule kUnreadable{Review::kUnreadable, Severity::Error, "A file is missing or malformed.",
                           "Nothing in it was checked. Mend the file, or exclude it in shapeproof.yaml."};

/// In a message, `{0}` is a placeholder and `[text](1)` a link. Shapes are full of brackets, and a viewer may show
/// a backslash that was not needed, so brackets are escaped only where a link could be read.
std::string literal(std::string_view text, bool is_link_text = false) {
  const bool escapes_brackets = is_link_text || text.find("](") != std::string_view::npos;
  std::string result;
  for (const char c : text) {
    if (c == '{' || c == '}') result += c;
    if (c == '\\' || (escapes_brackets && (c == '[' || c == ']'))) result += '\\';
    result += c;
  }
  return result;
}

Json text_json(std::string_view text) { return {{"text", text}}; }

Json location_json(const Location& at) {
  Json region{{"startLine", std::max<size_t>(at.line, 1)}};
  if (at.line != 0 && at.column != 0) {
    region["startColumn"] = at.column;
    region["endLine"] = at.line;
    if (at.end_column != 0) region["endColumn"] = at.end_column;
  }
  Json location{{"physicalLocation", {{"artifactLocation", {{"uri", path_as_uri(at.path)}}}, {"region", region}}}};
  if (!at.node.empty()) location["logicalLocations"] = Json::array({{{"name", printable(at.node)}}});
  return location;
}

Json rule_json(const Rule& rule) {
  return {{"id", rule.name},
          {"shortDescription", text_json(rule.summary)},
          {"fullDescription", text_json(fmt::format("{} {}", rule.summary, rule.help))},
          {"help", text_json(rule.help)},
          {"defaultConfiguration", {{"level", name_of(rule.severity)}}}};
}

Json result_json(const Annotation& annotation) {
  const Diagnostic& diagnostic = annotation.diagnostic;
  std::string message = literal(message_of(annotation, "\n"));

  // GitHub shows a related location only as a link in the message.
  Json related = Json::array();
  for (const Related& value : diagnostic.related) {
    if (value.location.line == 0 || related.size() == kMaxRelated) continue;
    const size_t id = related.size() + 1;
    const std::string name = shortened(printable(value.key.empty() ? value.label : value.key), kMaxLabelLength);
    message += fmt::format("{}[{}]({})", id == 1 ? "\nsee: " : ", ", literal(name, true), id);
    Json& location = related.emplace_back(location_json(value.location));
    location["id"] = id;
    location["message"] = text_json(literal(shortened(printable(value.label), kMaxLabelLength)));
  }
  Json result{{"ruleId", diagnostic.rule},
              {"level", name_of(diagnostic.severity)},
              {"message", text_json(message)},
              {"locations", Json::array({location_json(diagnostic.location)})},
              {"fingerprints", {{"shapeproof/v1", annotation.fingerprint}}}};
  if (!related.empty()) result["relatedLocations"] = std::move(related);
  return result;
}

Json artifact_json(const FileReport& report) {
  Json object{{"uri", path_as_uri(report.path)},
              {"verdict", name_of(report.verdict)},
              {"suppressed", report.suppressed},
              {"on_base", report.on_base},
              {"applied", report.applied}};
  if (!report.command.empty()) object["command"] = report.command;
  return object;
}

}  // namespace

// There are no partial fingerprints: GitHub reads only its own kind, which its upload action computes from the files.
std::string to_sarif(const Review& review) {
  Json descriptors = Json::array();
  for (const Rule& rule : rules()) descriptors.push_back(rule_json(rule));
  descriptors.push_back(rule_json(kUnreadable));
  Json results = Json::array();
  for (const Annotation& annotation : review.annotations) {
    if (results.size() < kMaxResults) results.push_back(result_json(annotation));
  }
  Json files = Json::array();
  for (const FileReport& report : review.files) files.push_back(artifact_json(report));
  const Json run{
      {"tool", {{"driver", {{"name", "shapeproof"}, {"version", SHAPEPROOF_VERSION}, {"rules", descriptors}}}}},
      {"columnKind", "unicodeCodePoints"},
      {"results", results},
      {"properties", {{"summary", findings_text(review)}, {"files", files}}}};
  return json_text({{"$schema", kSchema}, {"version", "2.1.0"}, {"runs", Json::array({run})}});
}

}  // namespace shapeproof
