#include "size_map.h"

#include <algorithm>

#include "shapeproof/solver/solution_set.h"
#include "wording.h"

namespace shapeproof {
namespace {

constexpr int64_t kMapWidth = 64;
constexpr int64_t kMapWidthBesideRows = 40;
constexpr int64_t kMapHeight = 16;

/// A window that shows the first place where the answer changes, as `symbol` moves away from `anchor`.
SizeMap::Axis window_on(Symbol symbol, Cond passes, Point anchor, int64_t width) {
  anchor.erase(symbol);
  const std::vector<Interval> runs =
      satisfying_runs(substitute(passes, anchor), symbol).value_or(std::vector<Interval>{});
  const int64_t count = std::min(width, symbol.hi() - symbol.lo() + 1);
  const int64_t edge = runs.empty() ? symbol.lo() : narrow(runs[0].lo > symbol.lo() ? runs[0].lo : runs[0].hi);
  const int64_t first = edge < symbol.lo() + count * 3 / 4 ? symbol.lo() : edge - count / 2;
  return {symbol.name(), std::min(first, symbol.hi() - count + 1), count};
}

SizeMap::Reason reason_from(const Issue& issue, Point point) {
  const auto [program, finding] = issue.at(point);
  for (const auto& [index, iteration] : finding->choices) point.emplace(index, narrow(evaluate(iteration, point)));
  return {std::string(rule_name(finding->problem)), render(finding->message, numbers_at(point)),
          location_of(program->call_of(finding->operation))};
}

/// What stops the run first at a point, or else what is not known there.
SizeMap::Reason reason_at(const Analysis& analysis, const Point& point, char cell) {
  if (cell == SizeMap::kWorks) return {};
  const auto causes = cell == SizeMap::kBreaks
                          ? std::vector{&analysis.breaks(), &analysis.undecided(), &analysis.avoided()}
                          : std::vector{&analysis.gaps()};
  try {
    for (const std::vector<Issue>* issues : causes) {
      for (const Issue& issue : *issues) {
        // `when` is the cheaper of the two.
        if (evaluate(issue.when, point) && evaluate(issue.occurs, point)) return reason_from(issue, point);
      }
    }
  } catch (const Overflow&) {
    return {};
  }
  return {};
}

}  // namespace

std::optional<SizeMap> size_map_of(Analysis& analysis, Cond passes) try {
  const std::optional<Point> anchor = analysis.solver().nearest(passes, analysis.smallest_sizes());
  std::vector<Symbol> dims(symbols_of(passes).begin(), symbols_of(passes).end());
  if (dims.empty() || !anchor) return std::nullopt;

  // A dim with few values, such as the number of GPUs, fits down the side.
  const auto fits_down = [](Symbol dim) { return dim.hi() - dim.lo() < kMapHeight; };
  if (dims.size() > 1 && fits_down(dims.back()) && !fits_down(dims[dims.size() - 2]))
    std::swap(dims.back(), dims[dims.size() - 2]);
  // The last dims are a picture's sides, which make a better map than its batch.
  const Symbol across = dims.back();
  const std::optional<Symbol> down = dims.size() > 1 ? std::optional(dims[dims.size() - 2]) : std::nullopt;
  SizeMap map{window_on(across, passes, *anchor, down ? kMapWidthBesideRows : kMapWidth)};
  if (down) map.rows = window_on(*down, passes, *anchor, kMapHeight);
  for (size_t i = 0; i + 2 < dims.size(); ++i) map.held.emplace_back(dims[i].name(), anchor->at(dims[i]));

  Cond unsure = false;
  for (const Issue& gap : analysis.gaps()) unsure = unsure || gap.when;
  Point point = *anchor;
  const SizeMap::Axis rows = map.rows.value_or(SizeMap::Axis{"", 0, 1});
  for (int64_t row = 0; row < rows.count; ++row) {
    if (down) point[*down] = rows.first + row;
    std::string& cells = map.cells.emplace_back();
    std::vector<SizeMap::Reason>& reasons = map.reasons.emplace_back();
    for (int64_t column = 0; column < map.columns.count; ++column) {
      point[across] = map.columns.first + column;
      const char if_passing = evaluate(unsure, point) ? SizeMap::kUnknown : SizeMap::kWorks;
      cells += evaluate(passes, point) ? if_passing : SizeMap::kBreaks;
      reasons.push_back(reason_at(analysis, point, cells.back()));
    }
  }
  return map;
} catch (const Overflow&) {
  return std::nullopt;
}

}  // namespace shapeproof
