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

std::string entries_text(size_t count) { return count == 1 ? "entry" : "entries"; }

void report_unread(FileReport& report, const data::Table& table) {
  const data::Roll& unread = table.unread;
  if (unread.count == 0) return;
  if (report.verdict == Verdict::Proved) report.verdict = Verdict::Unknown;
  Diagnostic& warning = report.diagnostics.emplace_back(
      "unreadable-data", Severity::Warning,
      fmt::format("{} {} of {} could not be read", unread.count, entries_text(unread.count), sources_text(table)));
  warning.help = unread.names;
  if (unread.count > unread.names.size())
    warning.help.push_back(fmt::format("and {} more", unread.count - unread.names.size()));
}

/// Each has an error of its own, so that `--base` can tell a new one from the old.
void report_refused(FileReport& report, const data::Table& table, const data::Roll& refused) {
  const auto add = [&](std::string message) {
    report.verdict = Verdict::Breaks;
    if (std::ranges::count(report.diagnostics, message, &Diagnostic::message) == 0)
      report.diagnostics.emplace_back("damaged-data", Severity::Error, std::move(message));
  };
  for (const std::string& name : refused.names) add("cannot load " + name);
  if (const size_t rest = refused.count - refused.names.size(); rest > 0)
    add(fmt::format("cannot load {} more {} of {}", rest, entries_text(rest), sources_text(table)));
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
    const data::Roll refused = measured.refused();
    report_refused(report, table, refused);
    const size_t unread = table.unread.count + refused.count;
    if (!listed.emplace(sources_text(table), table.noun, table.count, unread).second) continue;
    report.datasets.push_back({sources_text(table), table.noun, table.count, unread});
    report_unread(report, table);
  }
}

}  // namespace shapeproof
