#include "phrases.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <ranges>

#include "rules.h"
#include "shapeproof/frontends/launch.h"

namespace shapeproof {

std::string counted(size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string node_text(const Location& location) {
  if (location.source.empty() || !location.node.empty()) return fmt::format("{} '{}'", location.op, location.node);
  const std::string& place = location.module.empty() ? location.source : location.module;
  return location.op.empty() ? place : location.op + " in " + place;
}

std::string sizes_text(const Sizes& sizes) {
  std::vector<std::string> parts;
  for (const auto& [name, value] : sizes) parts.push_back(fmt::format("{} = {}", name, value));
  return fmt::format("{}", fmt::join(parts, ", "));
}

std::string ranges_text(const std::vector<DimRange>& ranges) {
  std::vector<std::string> parts;
  parts.reserve(ranges.size());
  for (const DimRange& dim : ranges) {
    parts.push_back(dim.lo == dim.hi ? fmt::format("{} {}", dim.name, dim.lo)
                                     : fmt::format("{} {}..{}", dim.name, dim.lo, dim.hi));
  }
  return parts.empty() ? "all sizes are fixed" : fmt::format("{}", fmt::join(parts, ", "));
}

std::string title_of(const std::string& path, const std::vector<std::string>& command) {
  return command.empty() ? path : launch::spelled(command);
}

bool lists_unreached(const FileReport& report) {
  return !report.diagnostics.empty() && report.diagnostics.front().rule == kUnreachedChange;
}

std::string coverage_text(const Coverage& coverage) {
  constexpr size_t kMaxShown = 3;
  std::vector<std::string> blocks;
  for (const auto& [path, first, last] : coverage.skipped | std::views::take(kMaxShown))
    blocks.push_back(fmt::format("{}:{}-{}", path, first, last));
  if (coverage.skipped.size() > kMaxShown)
    blocks.push_back(fmt::format("{} more", coverage.skipped.size() - kMaxShown));
  const std::string skipped =
      blocks.empty() ? "" : fmt::format("; not followed to the end: {}", fmt::join(blocks, ", "));
  if (coverage.operations == 0) return "no tensor operation could be checked" + skipped;
  return fmt::format("checked {} on {}, but nothing that depends on the notes above{}",
                     counted(coverage.operations, "tensor operation"), counted(coverage.lines, "line"), skipped);
}

std::string scope_text(const FileReport& report) {
  if (report.verdict == Verdict::Skipped || !report.scope.empty()) return report.scope;
  const bool is_plain = report.pipeline == "onnx" || report.pipeline == report.path;
  std::vector<std::string> parts;
  parts.reserve(report.datasets.size() + 1);
  for (const Dataset& data : report.datasets)
    parts.push_back(fmt::format("{} of {}", counted(data.read, data.unread > 0 ? "readable " + data.noun : data.noun),
                                data.source));
  std::vector<DimRange> ranges;
  std::vector<DimRange> overriding;
  for (const DimRange& dim : report.ranges) {
    if (!dim.is_measured) (dim.overrides_data ? overriding : ranges).push_back(dim);
  }
  if (parts.empty() || !ranges.empty()) parts.push_back(ranges_text(ranges));
  if (!overriding.empty()) parts.push_back("but with " + ranges_text(overriding) + " in place of the samples' own");
  return fmt::format("{}{}{}", is_plain ? "" : report.pipeline + ": ", report.datasets.empty() ? "" : "for the ",
                     fmt::join(parts, ", "));
}

std::string left_out_text(const FileReport& report) {
  const auto findings = [](size_t count) { return counted(count, "finding") + (count == 1 ? " is" : " are"); };
  std::vector<std::string> parts;
  if (const size_t repeats = std::ranges::count_if(report.diagnostics, &Diagnostic::is_repeat))
    parts.push_back(findings(repeats) + " shown with an earlier job");
  if (report.on_base > 0) parts.push_back(findings(report.on_base) + " on the base too");
  if (report.suppressed > 0) parts.push_back(findings(report.suppressed) + " suppressed");
  return fmt::format("{}", fmt::join(parts, ", and "));
}

std::string totals_text(const std::vector<FileReport>& reports) {
  std::array<size_t, 5> counts{};
  size_t jobs = 0;
  size_t files = 0;
  size_t unreached = 0;
  for (const FileReport& report : reports) {
    if (lists_unreached(report)) {
      unreached += report.diagnostics.size();
      continue;
    }
    ++counts.at(static_cast<size_t>(report.verdict));
    ++(report.command.empty() ? files : jobs);
  }
  if (jobs + files == 0) return "found nothing to check";
  std::vector<std::string> totals;
  for (size_t i = 0; i < counts.size(); ++i) {
    if (counts.at(i) > 0) totals.push_back(fmt::format("{} {}", counts.at(i), name_of(static_cast<Verdict>(i))));
  }
  std::vector<std::string> subjects;
  if (jobs > 0) subjects.push_back(counted(jobs, "job"));
  if (files > 0) subjects.push_back(counted(files, "file"));
  return fmt::format("{}: {}{}", fmt::join(subjects, " and "), fmt::join(totals, ", "),
                     unreached > 0 ? "; no job reaches " + counted(unreached, "change") : "");
}

std::string contract_text(const Explanation& explanation) {
  const std::string& condition = explanation.passes_when;
  if (condition == "False") return "works at no size in range";
  if (!explanation.file.has_gaps)
    return condition == "True" ? "works at every size in range" : "works when " + condition;
  return condition == "True" ? "no failure found, but not everything could be checked"
                             : "breaks unless " + condition + "; not everything else could be checked";
}

}  // namespace shapeproof
