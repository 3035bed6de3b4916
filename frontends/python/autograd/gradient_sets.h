// Which leaves have a gradient.
//
// A training step changes that for every parameter at once. So each such set gets a number, and the heap holds just
// that number, which a branch or a loop can carry at the cost of one integer.
#pragma once

#include <map>
#include <vector>

#include "../context/context.h"

namespace shapeproof::python {

class GradientSets {
 public:
  /// Those that are not in it have none.
  using Set = std::map<Leaf, Certainty>;

  /// The empty set has the number 0.
  int64_t number_of(const Set& set);
  /// What is true of each set that the number may stand for.
  Set set_for(Value number) const;
  Certainty has(Value number, Leaf leaf) const;

 private:
  std::span<const Set* const> candidates(Value number) const;

  std::map<Set, int64_t> numbers_{{{}, 0}};
  std::vector<const Set*> sets_{&numbers_.begin()->first};
};

}  // namespace shapeproof::python
