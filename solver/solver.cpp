#include "shapeproof/solver/solver.h"

#include <algorithm>
#include <array>
#include <set>

#include "node.h"
#include "search.h"
#include "z3_backend.h"

namespace shapeproof {
namespace {

using Status = Answer::Status;
using SymbolSet = std::set<Symbol, SymbolOrder>;

constexpr int64_t kLeastWork = 1'000;
constexpr int64_t kQuickWork = 100'000;
constexpr int64_t kThoroughWork = 3'000'000;
constexpr int64_t kLastResortWork = 200'000'000;
constexpr unsigned kZ3Work = 150'000;
// What a query to Z3 counts as, against the work of all queries.
constexpr int64_t kZ3Cost = 2'000'000;
// After this many queries have defeated Z3, the rest get the cheap rungs only, so that a file always ends.
constexpr int64_t kHardQueries = 24;

bool touches(Cond condition, const SymbolSet& symbols) {
  return std::ranges::any_of(symbols_of(condition), [&](Symbol symbol) { return symbols.contains(symbol); });
}

/// Moves out of `pool` every condition that is linked to `seed` through shared symbols.
std::vector<Cond> take_connected(Cond seed, std::vector<Cond>& pool) {
  std::vector<Cond> group{seed};
  SymbolSet symbols(symbols_of(seed).begin(), symbols_of(seed).end());
  const auto take = [&](Cond candidate) {
    if (!touches(candidate, symbols)) return false;
    group.push_back(candidate);
    symbols.insert(symbols_of(candidate).begin(), symbols_of(candidate).end());
    return true;
  };
  while (std::erase_if(pool, take) > 0) {
  }
  return group;
}

/// Whether two of its bounds leave no room, as `i < n - 8` and `i >= n` do. A draw that is used as an index asks many
/// such questions, over ranges that only Z3 could cover. Its bounds hold only on its path, so provisos are dropped
/// first.
bool has_clashing_bounds(Cond condition) {
  constexpr size_t kMaxParts = 16;
  const std::vector<Cond> given = conjuncts(condition);
  if (given.size() > kMaxParts) return false;
  const auto is_given = [&](Cond part) { return std::ranges::any_of(given, [&](Cond one) { return one.is(part); }); };
  std::vector<Expr> non_negative;
  for (const Cond part : given) {
    std::vector<Cond> denied = part.node()->kind == Kind::Any ? conjuncts(!part) : std::vector{!part};
    std::erase_if(denied, is_given);
    for (const Cond bound : denied.size() == 1 ? conjuncts(!denied[0]) : std::vector<Cond>{}) {
      if (bound.node() && bound.node()->kind == Kind::NonNegative) non_negative.push_back(bound.node()->args[0]);
    }
  }
  const auto is_opposite = [](Term a, Term b) { return a.monomial == b.monomial && a.coefficient == -b.coefficient; };
  return std::ranges::any_of(non_negative, [&](Expr a) {
    return std::ranges::any_of(non_negative, [&](Expr b) {
      return Wide{a.offset()} + b.offset() < 0 && a.node()->terms.size() > 1 &&
             std::ranges::equal(a.node()->terms, b.node()->terms, is_opposite);
    });
  });
}

Wide distance(int64_t a, int64_t b) { return a > b ? Wide{a} - b : Wide{b} - a; }

Cond within(Symbol symbol, int64_t centre, Wide radius) {
  return symbol >= narrow(std::max<Wide>(centre - radius, symbol.lo())) &&
         symbol <= narrow(std::min<Wide>(centre + radius, symbol.hi()));
}

}  // namespace

std::vector<Cond> independent_parts(Cond condition) {
  std::vector<Cond> pool = conjuncts(condition);
  std::vector<Cond> parts;
  while (!pool.empty()) {
    const Cond seed = pool.front();
    pool.erase(pool.begin());
    parts.push_back(all_of(take_connected(seed, pool)));
  }
  return parts;
}

Solver::Solver(int64_t work) : work_left_(work) {}

Solver::~Solver() = default;

Answer Solver::climb_ladder(Cond condition, Tape& tape) {
  const auto decided = [](const Answer& answer) { return answer.status != Status::Unknown; };
  if (Answer answer = enumerate(tape, kQuickWork / 10); decided(answer)) return answer;
  if (Answer answer = probe(tape, kQuickWork); decided(answer)) return answer;
  if (Answer answer = bisect(tape, kQuickWork); decided(answer)) return answer;
  if (Answer answer = enumerate(tape, kThoroughWork / 10); decided(answer)) return answer;
  if (hard_queries_ >= kHardQueries) return enumerate(tape, kThoroughWork);

  if (!z3_) z3_ = std::make_unique<Z3Backend>();
  work_left_ -= kZ3Cost;
  if (Answer answer = z3_->satisfy(condition, kZ3Work); decided(answer)) return answer;
  if (Answer answer = enumerate(tape, kThoroughWork); decided(answer)) return answer;
  ++hard_queries_;
  if (Answer answer = bisect(tape, kThoroughWork); decided(answer)) return answer;
  return enumerate(tape, kLastResortWork);
}

Answer Solver::decide(Cond condition) {
  if (condition.involves(Role::Opaque) && has_clashing_bounds(condition)) return {Status::Unsatisfiable};
  Tape tape(condition);
  if (work_left_ < 0) return probe(tape, kLeastWork);
  Answer answer = climb_ladder(condition, tape);
  work_left_ -= tape.work();
  return answer;
}

Answer Solver::satisfy(Cond condition) {
  if (!condition.node()) return {condition.is_true() ? Status::Satisfiable : Status::Unsatisfiable};
  if (const auto found = answers_.find(condition.node()); found != answers_.end()) return found->second;

  const std::vector<Cond> parts = independent_parts(condition);
  if (parts.size() == 1) return answers_[condition.node()] = decide(condition);
  Answer whole{Status::Satisfiable};
  for (const Cond part : parts) {
    Answer answer = satisfy(part);
    if (answer.is_unsatisfiable()) return answers_[condition.node()] = answer;
    if (!answer.is_satisfiable()) whole.status = Status::Unknown;
    whole.model.merge(answer.model);
  }
  return answers_[condition.node()] = whole;
}

Answer Solver::satisfy(Cond goal, std::span<const Cond> facts) {
  if (!goal.node()) return satisfy(goal);
  std::vector<Cond> pool(facts.begin(), facts.end());
  const std::vector<Cond> related = take_connected(goal, pool);

  // Most proofs need only the facts about the goal's own symbols, and fewer symbols make a far easier query.
  std::vector<Cond> closest;
  std::ranges::copy_if(related, std::back_inserter(closest), [&](Cond fact) {
    return std::ranges::includes(symbols_of(goal), symbols_of(fact), SymbolOrder{});
  });
  if (closest.size() < related.size()) {
    if (Answer answer = satisfy(all_of(closest)); answer.is_unsatisfiable()) return answer;
  }
  return satisfy(all_of(related));
}

std::optional<Point> Solver::nearest(Cond condition, const Point& target) {
  Answer best = satisfy(condition);
  if (!best.is_satisfiable()) return std::nullopt;

  // Narrows `condition` to the smallest radius around the target that the solver can still meet.
  const auto tighten = [&](std::span<const Symbol> symbols) {
    const auto ball = [&](Wide radius) {
      Cond inside = condition;
      for (const Symbol symbol : symbols) inside = inside && within(symbol, target.at(symbol), radius);
      return inside;
    };
    const auto reach = [&] {
      Wide radius = 0;
      for (const Symbol symbol : symbols) radius = std::max(radius, distance(best.model.at(symbol), target.at(symbol)));
      return radius;
    };
    // Answers are usually close, so the radius gallops outward before it bisects.
    for (Wide too_small = -1; too_small + 1 < reach();) {
      const Wide radius = std::min(4 * (too_small + 1), (too_small + reach()) / 2);
      Answer answer = satisfy(ball(radius));
      if (!answer.is_satisfiable()) {
        too_small = radius;
        continue;
      }
      answer.model.merge(best.model);
      best = std::move(answer);
    }
    condition = ball(reach());
  };

  std::vector<Symbol> movable;
  for (const auto& [symbol, value] : target) {
    if (mentions(condition, symbol)) movable.push_back(symbol);
    best.model.emplace(symbol, std::clamp(value, symbol.lo(), symbol.hi()));
  }
  tighten(movable);
  for (const Symbol symbol : movable) tighten(std::array{symbol});
  return best.model;
}

}  // namespace shapeproof
