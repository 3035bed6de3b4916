#include "levers.h"

#include <algorithm>

#include "shapeproof/solver/solution_set.h"

namespace shapeproof {

std::string with_lever_named(std::string condition, const std::string& name, const std::string& dim) {
  for (size_t at = 0; (at = condition.find(dim, at)) != std::string::npos; at += name.size())
    condition.replace(at, dim.size(), name);
  return condition;
}

ir::DeclaredDims pinned_at(const Point& point) {
  ir::DeclaredDims dims;
  for (const auto& [symbol, value] : point) dims[symbol.name()] = {value, value};
  return dims;
}

ir::Range reach_around(int64_t value, int64_t least_reach) {
  return {std::max<int64_t>(1, value - kMaxReach), std::min(std::max(least_reach, 4 * value), value + kMaxReach)};
}

std::vector<int64_t> nearest_values(Cond condition, Symbol symbol, int64_t value) {
  constexpr int64_t kMaxValues = 8;
  std::vector<int64_t> values;
  for (const Interval run : satisfying_runs(condition, symbol).value_or(std::vector<Interval>{})) {
    const int64_t from = std::clamp(value, narrow(run.lo), narrow(run.hi));
    for (int64_t step = -kMaxValues; step <= kMaxValues; ++step) {
      if (run.contains(from + step) && from + step != value) values.push_back(from + step);
    }
  }
  std::ranges::sort(values, {}, [&](int64_t other) { return std::pair(std::abs(other - value), -other); });
  values.resize(std::min<size_t>(values.size(), kMaxValues));
  return values;
}

}  // namespace shapeproof
