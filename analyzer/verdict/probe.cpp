#include "probe.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "levers.h"
#include "shapeproof/solver/solution_set.h"

namespace shapeproof {
namespace {

constexpr size_t kMaxWorksWhen = 80;

/// The number whose divisors in range are just the values that meet a condition, if they are too many to list.
std::optional<int64_t> divided_by(Cond condition, Symbol symbol) {
  constexpr int64_t kFew = 3;
  int64_t multiple = 1;
  int64_t count = 0;
  for (const Interval run : satisfying_runs(condition, symbol).value_or(std::vector<Interval>{})) {
    for (int64_t value = narrow(run.lo); value <= run.hi; ++value, ++count) {
      if (std::max(multiple, value) > INT32_MAX) return std::nullopt;
      multiple = std::lcm(multiple, value);
    }
  }
  for (int64_t value = symbol.lo(); value <= symbol.hi(); ++value) {
    if (multiple % value == 0 && !evaluate(condition, {{symbol, value}})) return std::nullopt;
  }
  return count > kFew ? std::optional(multiple) : std::nullopt;
}

std::string in_words(Solver& solver, Cond works, Symbol symbol) {
  const std::string opening = fmt::format("in {}..{},", symbol.lo(), symbol.hi());
  if (const auto number = divided_by(!works, symbol))
    return fmt::format("{} it works unless it divides {}", opening, *number);
  if (const auto number = divided_by(works, symbol))
    return fmt::format("{} it works if it divides {}", opening, *number);
  const std::string text = with_lever_named(describe(solver, works).text, "n", symbol.name());
  return text.size() <= kMaxWorksWhen ? fmt::format("{} a value n works when {}", opening, text) : "";
}

}  // namespace

Probe probe(const Input& input, const std::string& dim, int64_t value, const Point& failing, ir::OperationId failure,
            Trials& trials) {
  if (value > ir::kLargestSize / 8) return {};
  ir::DeclaredDims dims = pinned_at(failing);
  dims[dim] = reach_around(value);
  const std::unique_ptr<Analysis> analysis = trials.past_the_failure(input, std::move(dims));
  if (!analysis) return {};
  const auto found = std::ranges::find(analysis->dims(), dim, [](const ir::Dim& one) { return one.symbol.name(); });
  if (found == analysis->dims().end()) return {};
  const Symbol symbol = found->symbol;
  Point others = analysis->smallest_sizes();
  others.erase(symbol);
  const Cond passes = substitute(analysis->passes(), others);
  Cond is_clean = passes;
  for (const Issue& gap : analysis->gaps()) is_clean = is_clean && !substitute(gap.when, others);

  Probe result{nearest_values(is_clean, symbol, value)};
  const bool is_exact = analysis->gaps().empty() && analysis->undecided().empty();
  // A case that was cut short still rules out the values that fail as early, if it got that far.
  Cond gets_further = false;
  for (const ir::Program& program : analysis->cases()) {
    if (program.operations.size() > failure) gets_further = gets_further || program.path;
  }
  if (result.values.empty()) result.values = nearest_values(passes && substitute(gets_further, others), symbol, value);
  if (is_exact && result.values.size() > 1) result.works_when = in_words(analysis->solver(), passes, symbol);
  return result;
}

}  // namespace shapeproof
