#include "repeats.h"

#include <map>

#include "phrases.h"

namespace shapeproof {

std::string gist_of(std::string_view message) {
  std::string gist(message);
  std::erase_if(gist, [](char letter) { return letter >= '0' && letter <= '9'; });
  return gist;
}

std::vector<FileReport> with_repeats_marked(std::vector<FileReport> reports) {
  const auto identity_of = [](const Diagnostic& diagnostic, const FileReport& report) {
    const Location& at = diagnostic.location;
    return std::tuple(diagnostic.rule, diagnostic.severity, gist_of(diagnostic.message),
                      at.path.empty() ? report.path : at.path, at.line, at.column, at.source, diagnostic.layer);
  };
  using Identity = std::invoke_result_t<decltype(identity_of), Diagnostic, FileReport>;
  std::map<Identity, std::pair<const FileReport*, Diagnostic*>> firsts;
  for (FileReport& report : reports) {
    if (report.command.empty()) continue;
    for (Diagnostic& diagnostic : report.diagnostics) {
      const auto [job, first] = firsts.try_emplace(identity_of(diagnostic, report), &report, &diagnostic).first->second;
      diagnostic.is_repeat = job != &report;
      if (diagnostic.is_repeat)
        first->also_in.push_back({title_of(report), diagnostic.message == first->message ? "" : diagnostic.message});
    }
  }
  return reports;
}

}  // namespace shapeproof
