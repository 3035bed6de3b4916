#include "datasets.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <ranges>
#include <set>

namespace shapeproof {
namespace {

std::string sources_text(const data::Table& table) {
  return fmt::format("{}", fmt::join(table.sources | std::views::transform(&std::filesystem::path::native), " and "));
}

bool is_drawn(const Analysis& analysis, const std::string& dim) {
  for (const data::Measured& measured : analysis.datasets()) {
    for (const data::Measured::Draw& names : measured.draws) {
      if (std::ranges::count(names, dim) > 0) return true;
    }
  }
  return false;
}

}  // namespace

std::vector<Offenders> offenders_of(const Issue& issue) {
  std::vector<Offenders> all;
  all.reserve(issue.sightings.size());
  for (const auto& [table, count] : issue.sightings)
    all.push_back(
        {sources_text(*table), table->noun, table->count, count.roll.count, count.roll.names, count.beside.names});
  return all;
}

void report_datasets(FileReport& report, const Analysis& analysis) {
  if (analysis.datasets().empty()) return;
  // The dims that data has taken the place of. One that the user declared has not been checked either.
  const std::vector<ir::Cause> used = analysis.causes(analysis.used_tags());
  std::erase_if(report.ranges, [&](const DimRange& range) {
    return !is_drawn(analysis, range.name) &&
           std::ranges::count(used, ir::Cause{ir::Cause::Kind::Dim, range.name}) == 0;
  });
  for (DimRange& range : report.ranges) {
    range.is_measured = analysis.samples().table_of(range.name) != nullptr;
    range.overrides_data = !range.is_measured && is_drawn(analysis, range.name);
  }
  std::set<std::tuple<std::string, std::string, size_t, size_t>> listed;
  for (const data::Measured& measured : analysis.datasets()) {
    const data::Table& table = *measured.table;
    const data::Roll& unread = table.unread;
    if (!listed.emplace(sources_text(table), table.noun, table.count, unread.count).second) continue;
    report.datasets.push_back({sources_text(table), table.noun, table.count, unread.count});
    if (unread.count == 0) continue;
    if (report.verdict == Verdict::Proved) report.verdict = Verdict::Unknown;
    Diagnostic& warning =
        report.diagnostics.emplace_back("unreadable-data", Severity::Warning,
                                        fmt::format("{} {} of {} could not be read", unread.count,
                                                    unread.count == 1 ? "entry" : "entries", sources_text(table)));
    warning.help = unread.names;
    if (unread.count > unread.names.size())
      warning.help.push_back(fmt::format("and {} more", unread.count - unread.names.size()));
  }
}

}  // namespace shapeproof
