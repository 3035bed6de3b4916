// A GitLab Code Quality report.
#include <algorithm>
#include <array>

#include "json_text.h"
#include "review.h"

namespace shapeproof {

std::string to_gitlab(const Review& review) {
  Json items = Json::array();
  for (const Annotation& annotation : review.annotations) {
    const Diagnostic& diagnostic = annotation.diagnostic;
    // GitLab shows one line, and does not show `check_name`.
    const std::string description = diagnostic.rule + ": " + message_of(annotation, " | ");
    items.push_back({{"description", description},
                     {"check_name", diagnostic.rule},
                     {"fingerprint", annotation.fingerprint},
                     {"severity", std::array{"critical", "minor", "info"}.at(static_cast<size_t>(diagnostic.severity))},
                     {"location",
                      {{"path", diagnostic.location.path},
                       {"lines", {{"begin", std::max<size_t>(diagnostic.location.line, 1)}}}}}});
  }
  return json_text(items);
}

}  // namespace shapeproof
