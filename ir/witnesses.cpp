// Finds the sizes at which a failure is certain: in some iteration and for some draws, whatever the data is.
#include <algorithm>
#include <ranges>
#include <utility>

#include "draws.h"
#include "shapeproof/ir/builder.h"

namespace shapeproof::ir {
namespace {

constexpr int64_t kMaxExpandedIterations = 256;
constexpr int kMaxExamples = 4;

int64_t value_in(const Point& example, Symbol symbol) { return narrow(evaluate(Expr(symbol), example)); }

/// The symbols other than dims, at their values in an example.
Point all_but_dims(Cond condition, const Point& example) {
  Point point;
  for (const Symbol symbol : symbols_of(condition)) {
    if (symbol.role() != Role::Dim) point.emplace(symbol, value_in(example, symbol));
  }
  return point;
}

void add_choice(Substitution& choices, Symbol symbol, Expr value) {
  for (auto& [other, chosen] : choices) chosen = substitute(chosen, Substitution{{symbol, value}});
  choices.emplace(symbol, value);
}

}  // namespace

/// Replaces "in some iteration" by a few particular ones, and proves that those are enough.
Cond Builder::eliminate(const Repetition& loop, Cond condition, Projection& projection) {
  Cond some = false;
  Expr witness = 0;
  const auto add = [&](Expr iteration) {
    const Cond instance = iteration >= 0 && iteration < loop.count &&
                          substitute(condition, Substitution{{loop.index, clamp(iteration, 0, loop.index.hi())}});
    if (instance.involves(Role::Opaque)) return;
    witness = select(some, witness, iteration);
    some = some || instance;
  };
  const auto is_enough = [&] { return feasible(condition && !some).is_unsatisfiable(); };
  const auto settles = [&](Expr iteration) {
    add(iteration);
    return is_enough();
  };

  // The earliest come first, since the witness says when the run fails.
  std::vector<Expr> likely{0};
  for (const Cond part : conjuncts(condition)) {
    if (const std::optional<Expr> last_safe = largest_satisfying(!part, loop.index)) likely.push_back(*last_safe + 1);
  }
  bool is_complete = std::ranges::any_of(likely, settles);
  if (!is_complete && symbols_of(condition).size() == 1) {
    const std::optional<Point> first = workspace_.solver().nearest(condition, {{loop.index, 0}});
    is_complete = first && settles(first->at(loop.index));
  }
  is_complete = is_complete || std::ranges::any_of(std::array{loop.count - 1, Expr(1), loop.count - 2}, settles);
  if (!is_complete && loop.index.hi() <= kMaxExpandedIterations) {
    for (int64_t iteration = 2; iteration < loop.index.hi(); ++iteration) add(iteration);
    is_complete = !condition.involves(Role::Opaque);
  }
  projection.is_complete = projection.is_complete && is_complete;
  add_choice(projection.choices, loop.index, witness);
  return some;
}

/// The values that a draw or a running loop's index takes. Nothing for any other symbol.
std::optional<Extremes> Builder::free_choice(Symbol symbol) const {
  for (const Repetition& loop : loops_) {
    if (loop.index.is(symbol)) return Extremes{0, loop.count - 1};
  }
  const auto origin = program_.opaque_origins.find(symbol);
  return origin != program_.opaque_origins.end() ? origin->second.drawn_from : std::nullopt;
}

/// A failure's condition for one choice of the draws and iterations. It takes those of an example, except that a range
/// which varies is taken at `end`, if that is given.
Builder::Projection Builder::for_one_choice(Cond failing, const Point& example, Expr Extremes::* end) const {
  Projection projection{failing};
  bool has_draw = false;
  // The range of a later one may depend on an earlier one.
  for (bool has_more = true; has_more;) {
    has_more = false;
    for (const Symbol symbol : std::views::reverse(symbols_of(projection.certain))) {
      const std::optional<Extremes> range = free_choice(symbol);
      if (!range) continue;
      // If draws may repeat, one is still free, and the failure must come whatever the others are.
      const bool is_seeded =
          symbol.role() == Role::Opaque && is_seeded_draw(program_, program_.opaque_origins.at(symbol));
      if (is_seeded && std::exchange(has_draw, true) && may_repeat_draws_) continue;
      const bool takes_end = end && !(*range.*end).is_constant();
      const Expr value = takes_end ? clamp(*range.*end, symbol.lo(), symbol.hi()) : value_in(example, symbol);
      projection.certain =
          substitute(projection.certain && symbol >= range->lo && symbol <= range->hi, Substitution{{symbol, value}});
      add_choice(projection.choices, symbol, value);
      has_more = true;
      break;
    }
  }
  return projection;
}

/// The sizes at which a condition holds for all data, or else false.
Cond Builder::whatever_the_data(Cond condition) {
  Cond certain = true;
  for (int tried = 0; tried < kMaxExamples && !certain.is_false(); ++tried) {
    const Answer escape = satisfy(certain && !condition);
    if (escape.is_unsatisfiable()) return certain;
    if (!escape.is_satisfiable()) break;
    certain = certain && substitute(condition, all_but_dims(condition, escape.model));
  }
  return false;
}

/// Adds to a projection the sizes that the solver's examples of the failure lead to.
void Builder::extend_by_examples(Cond failing, Projection& projection) {
  Point start;
  for (const Repetition& loop : loops_) start.emplace(loop.index, 0);
  Cond despite_escapes = true;  // It fails for the data that got past the earlier examples' draws.
  for (int tried = 0; tried <= kMaxExamples; ++tried) {
    const Cond open = failing && !projection.certain;
    Answer example = satisfy(open);
    projection.is_complete = example.is_unsatisfiable();
    if (example.is_satisfiable() && !despite_escapes.is_true()) example = satisfy(open && despite_escapes);
    if (!example.is_satisfiable() || tried == kMaxExamples) return;
    if (!start.empty() && !open.involves(Role::Opaque))
      example.model = workspace_.solver().nearest(open && program_.path, start).value_or(example.model);
    const auto extends = [&](Expr Extremes::* end) {
      Projection one = for_one_choice(failing, example.model, end);
      const Cond certain = is_over_dims(one.certain) ? one.certain : whatever_the_data(one.certain);
      if (!satisfy(certain && !projection.certain).is_satisfiable()) return false;
      // A message needs numbers for the data too.
      for (const auto& [symbol, value] : all_but_dims(one.certain, example.model))
        add_choice(one.choices, symbol, value);
      for (const auto& [symbol, value] : one.choices) {
        Expr& chosen = projection.choices.try_emplace(symbol, value).first->second;
        chosen = select(projection.certain, chosen, value);
      }
      projection.certain = projection.certain || certain;
      return true;
    };
    if (extends(&Extremes::hi) || extends(nullptr) || extends(&Extremes::lo)) continue;
    const Projection one = for_one_choice(failing, example.model, nullptr);
    const Answer escape = one.choices.empty() ? Answer{} : satisfy(!one.certain && !projection.certain);
    if (!escape.is_satisfiable()) return;
    despite_escapes = despite_escapes && substitute(failing, all_but_dims(one.certain, escape.model));
  }
}

Builder::Projection Builder::project(Cond condition) {
  const Cond failing = guard_ && condition;
  Projection projection{failing};
  for (const Repetition& loop : std::views::reverse(loops_))
    projection.certain = eliminate(loop, projection.certain, projection);
  if (!is_over_dims(projection.certain)) projection = {false, {}, false};
  if (!projection.is_complete && is_in_python()) extend_by_examples(failing, projection);
  return projection;
}

}  // namespace shapeproof::ir
