#include "gradient_sets.h"

#include <algorithm>

namespace shapeproof::python {

int64_t GradientSets::number_of(const Set& set) {
  const auto [entry, is_new] = numbers_.try_emplace(set, std::ssize(sets_));
  if (is_new) sets_.push_back(&entry->first);
  return entry->second;
}

std::span<const GradientSets::Set* const> GradientSets::candidates(Value number) const {
  if (!number.integer()) return sets_;
  const Interval bounds = number.integer()->bounds();
  const auto place = [&](Wide bound) {
    return static_cast<ptrdiff_t>(std::clamp<Wide>(bound, 0, std::ssize(sets_) - 1));
  };
  return {sets_.begin() + place(bounds.lo), sets_.begin() + place(bounds.hi) + 1};
}

Certainty GradientSets::has(Value number, Leaf leaf) const {
  std::optional<Certainty> common;
  for (const Set* set : candidates(number)) {
    const auto found = set->find(leaf);
    const Certainty has_one = found != set->end() ? found->second : Certainty::No;
    common = !common || common == has_one ? has_one : Certainty::Perhaps;
  }
  return common.value_or(Certainty::Perhaps);
}

GradientSets::Set GradientSets::set_for(Value number) const {
  const std::span all = candidates(number);
  if (all.size() == 1) return *all.front();
  Set common;
  for (const Set* set : all) common.insert(set->begin(), set->end());
  for (auto& [leaf, certainty] : common) certainty = has(number, leaf);
  return common;
}

}  // namespace shapeproof::python
