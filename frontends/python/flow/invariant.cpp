#include "invariant.h"

#include <ranges>
#include <unordered_set>

#include "../context/gaps.h"
#include "likeness.h"

namespace shapeproof::python {

Invariant::Invariant(Context& in, const Moment& start, Expr done, const std::vector<Counter>* steady)
    : study_{in, start, in.builder.workspace().iteration(1), in.stack.site().source, done, steady} {}

void Invariant::impose(Expr index) {
  mark(study_.in, "loop");
  for (auto& [object, state] : states_) study_.in.heap.overwrite(*object, *state.at(study_, index));
}

bool Invariant::admit(Expr index) {
  study_.next = index;
  study_.loss = Loss::None;
  const auto followed = std::views::keys(states_);
  const std::unordered_set<const Object*> known(followed.begin(), followed.end());
  for (const auto& [object, before] : Journal::changes_since(study_.start)) {
    if (object->kind != Kind::Unknown && !known.contains(object) && !has_same_state(*before, *object))
      states_.emplace_back(object, State(study_, *before, false));
  }
  bool holds = known.size() == states_.size();
  for (auto& [object, state] : states_) holds = state.admit(study_, *object) && holds;
  return holds;
}

Value any_item_of(Context& in, const Sequence& list) {
  // To a moment before all, every object is new, and so gets a twin.
  const Moment beginning;
  Study study{in, beginning, in.builder.workspace().iteration(1), in.stack.site().source};
  mark(in, "item");
  Slot slot(study, list.items.front(), true);
  for (const Value& item : std::vector(list.items)) {
    while (!slot.admit(study, item)) slot.at(study, 0);
  }
  return slot.at(study, 0).value_or(Value());
}

}  // namespace shapeproof::python
