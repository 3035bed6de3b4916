#include "working_sizes.h"

#include <algorithm>

namespace shapeproof {
namespace {

std::vector<Sizes> search_ranges(Analysis& analysis, const Point& failing) {
  Solver& solver = analysis.solver();
  // Sizes that are known to work come before those that are merely not known to fail.
  Cond target = analysis.passes();
  for (const Issue& gap : analysis.gaps()) target = target && !gap.when;
  if (!solver.satisfy(target).is_satisfiable()) target = analysis.passes();
  target = target && !analysis.assumes_more_than(analysis.assumptions_at(failing));

  std::vector<Sizes> best;
  int64_t best_distance = INT64_MAX;
  for (const auto& [symbol, value] : failing) {
    if (!mentions(target, symbol)) continue;
    Point others = failing;
    others.erase(symbol);
    const Cond along = substitute(target, others);
    std::vector<Sizes> options;
    int64_t distance = INT64_MAX;
    for (const Cond side : {symbol<value, symbol> value}) {
      const std::optional<Point> found = solver.nearest(along && side, {{symbol, value}});
      if (!found) continue;
      options.push_back({{symbol.name(), found->at(symbol)}});
      distance = std::min(distance, std::abs(found->at(symbol) - value));
    }
    if (distance < best_distance) std::tie(best, best_distance) = std::pair(std::move(options), distance);
  }
  if (!best.empty()) return best;

  Sizes changes;
  for (const auto& [symbol, value] : solver.nearest(target, failing).value_or(Point{})) {
    if (value != failing.at(symbol)) changes.emplace_back(symbol.name(), value);
  }
  return changes.empty() ? std::vector<Sizes>{} : std::vector<Sizes>{changes};
}

/// They are only a hint, so sizes that outgrow the arithmetic must not cost the verdict.
std::vector<Sizes> within_ranges(Analysis& analysis, const Point& failing) {
  try {
    return search_ranges(analysis, failing);
  } catch (const Overflow&) {
    return {};
  }
}

}  // namespace

std::vector<Sizes> nearest_working(Analysis& analysis, const Point& failing) {
  std::vector<Sizes> found = within_ranges(analysis, failing);
  Analysis* wider = found.empty() ? analysis.widened() : nullptr;
  if (!wider) return found;
  return within_ranges(*wider, wider->same_sizes(failing));
}

std::vector<Sizes> nearest_working(Analysis& analysis, const Point& failing, const std::vector<std::string>& dims) {
  constexpr size_t kMaxOptions = 3;
  std::vector<Sizes> found = within_ranges(analysis, failing);
  if (!found.empty()) return found;
  for (const ir::Dim& dim : analysis.dims()) {
    if (found.size() >= kMaxOptions || !dim.is_declared || std::ranges::find(dims, dim.symbol.name()) == dims.end())
      continue;
    const std::unique_ptr<Analysis> wider = analysis.along(dim, failing);
    std::ranges::move(within_ranges(*wider, wider->same_sizes(failing)), std::back_inserter(found));
  }
  return found;
}

}  // namespace shapeproof
