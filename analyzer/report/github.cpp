// GitHub Actions workflow commands, which become annotations on a pull request.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>

#include "printable.h"
#include "review.h"

namespace shapeproof {
namespace {

constexpr size_t kMaxMessageLength = 4096;
constexpr size_t kShownOfEachSeverity = 10;

std::string escaped(std::string_view text, std::string_view special) {
  std::string result;
  for (const char c : text)
    result += special.find(c) == std::string_view::npos ? std::string(1, c) : fmt::format("%{:02X}", c);
  return result;
}

std::string property(std::string_view text) { return escaped(printable(text), "%:,"); }

std::string position_of(const Location& at) {
  std::string position = fmt::format("line={}", std::max<size_t>(at.line, 1));
  if (at.line == 0 || at.column == 0) return position;
  position += fmt::format(",endLine={},col={}", at.line, at.column);
  return at.end_column == 0 ? position : fmt::format("{},endColumn={}", position, at.end_column);
}

std::string command_for(const Annotation& annotation) {
  const Diagnostic& diagnostic = annotation.diagnostic;
  const std::string message = shortened(message_of(annotation, "\n"), kMaxMessageLength);
  return fmt::format("::{} file={},{},title={}::{}\n",
                     diagnostic.severity == Severity::Note ? "notice" : name_of(diagnostic.severity),
                     property(diagnostic.location.path), position_of(diagnostic.location),
                     property("shapeproof (" + diagnostic.rule + ")"), escaped(message, "%\n"));
}

}  // namespace

std::string to_github(const Review& review) {
  std::string text;
  std::array<size_t, 3> counts{};
  for (const Annotation& annotation : review.annotations) {
    text += command_for(annotation);
    ++counts.at(static_cast<size_t>(annotation.diagnostic.severity));
  }
  text += fmt::format("shapeproof: {}; {}", findings_text(review), fmt::join(remarks_on(review), "; "));
  if (std::ranges::max(counts) > kShownOfEachSeverity)
    text += fmt::format("; GitHub annotates only the first {} of each severity", kShownOfEachSeverity);
  return text + "\n";
}

}  // namespace shapeproof
