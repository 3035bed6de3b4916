// Decides a branch on a loop's index, by ending the stretch of iterations where the answer would change.
#include <algorithm>
#include <ranges>
#include <utility>

#include "shapeproof/ir/builder.h"
#include "shapeproof/solver/comparison.h"

namespace shapeproof::ir {
namespace {

std::vector<Cond> disjuncts(Cond condition) {
  std::vector<Cond> parts = conjuncts(!condition);
  for (Cond& part : parts) part = !part;
  return parts;
}

}  // namespace

Builder::Stretch::Stretch(Builder& builder, Symbol index, Expr most)
    : builder_(builder), index_(index), was_trial_(std::exchange(builder.is_trial_, true)) {
  builder.stretches_.push_back(this);
  end_at(most, index < most);
}

Builder::Stretch::~Stretch() {
  builder_.stretches_.pop_back();
  builder_.is_trial_ = was_trial_;
}

void Builder::Stretch::end_at(Expr limit, Cond premise) {
  limits_.push_back(limit);
  premises_.push_back(premise);
  std::ranges::copy(conjuncts(premise), std::back_inserter(builder_.facts_));
}

/// The innermost one whose index a comparison has, if it has nothing that arose in that stretch.
Builder::Stretch* Builder::stretch_of(Cond comparison) const {
  for (Stretch* stretch : std::views::reverse(stretches_)) {
    if (!mentions(comparison, stretch->index_)) continue;
    const auto is_later = [&](Symbol symbol) { return symbol.role() != Role::Dim && stretch->index_.precedes(symbol); };
    return std::ranges::any_of(symbols_of(comparison), is_later) ? nullptr : stretch;
  }
  return nullptr;
}

/// The first iteration in which a comparison that has only the index differs from the first, if it then stays so.
std::optional<int64_t> Builder::sole_change(Cond comparison, Symbol index) {
  if (symbols_of(comparison).size() > 1) return std::nullopt;
  const Cond later = evaluate(comparison, {{index, 0}}) ? !comparison : comparison;
  const std::optional<Point> first = workspace_.solver().nearest(later, {{index, 0}});
  return first && holds(index < first->at(index) || later) ? std::optional(first->at(index)) : std::nullopt;
}

bool Builder::changes_for_good(Cond condition) {
  const std::optional<Comparison> comparison = comparison_of(condition);
  if (!comparison) {
    const std::vector<Cond> parts = conjuncts(condition).size() > 1 ? conjuncts(condition) : disjuncts(condition);
    return std::ranges::all_of(parts, [&](Cond part) { return is_over_dims(part) || changes_for_good(part); });
  }
  const Stretch* stretch = stretch_of(condition);
  if (!stretch) return false;
  const std::optional<Expr> slope = slope_of(comparison->difference, stretch->index_);
  if (!slope) return sole_change(condition, stretch->index_).has_value();
  const Cond at_first = substitute(condition, Substitution{{stretch->index_, 0}});
  return (holds(*slope > 0) || holds(*slope < 0)) &&
         (!at_first.involves(Role::Index) || holds(at_first) || holds(!at_first) || changes_for_good(at_first));
}

bool Builder::shorten_stretch(Cond condition) {
  const auto takes = [&](Cond part) { return branch(part); };
  const std::optional<Comparison> comparison = comparison_of(condition);
  if (!comparison) {
    return conjuncts(condition).size() > 1 ? std::ranges::all_of(conjuncts(condition), takes)
                                           : std::ranges::any_of(disjuncts(condition), takes);
  }
  Stretch& stretch = *stretch_of(condition);
  const Expr difference = comparison->difference;
  const std::optional<Expr> slope = slope_of(difference, stretch.index_);
  if (!slope) {
    const int64_t limit = sole_change(condition, stretch.index_).value_or(1);
    stretch.end_at(limit, stretch.index_ < limit);
    return evaluate(condition, {{stretch.index_, 0}});
  }
  if (comparison->relation != Comparison::Relation::AtLeast)
    return (takes(difference >= 0) && takes(difference <= 0)) == (comparison->relation == Comparison::Relation::Equal);

  // One of the two ways holds for as long as a falling margin is not negative.
  const bool way = holds(*slope < 0);
  const Expr margin = substitute(way ? difference : -1 - difference, Substitution{{stretch.index_, 0}});
  // Where data or chance decides whether it holds at first, the stretch may be empty.
  if (margin.involves(Role::Opaque) ? holds(margin < 0) : !takes(margin >= 0)) return !way;
  stretch.end_at(floor_div(margin, way ? -*slope : *slope).also_from(condition.tags()) + 1,
                 way ? condition : !condition);
  return way;
}

}  // namespace shapeproof::ir
