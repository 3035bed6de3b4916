// A guess at the state in which each iteration of a loop starts, as a function of its index.
//
// It begins as "nothing changes". One iteration is run on it, for a symbolic index, and it is widened to take in the
// outcome. Once an iteration leads from the guess for one index to that for the next, the guess is proved by induction.
#pragma once

#include <list>

#include "trends.h"

namespace shapeproof::python {

class Invariant {
 public:
  /// `start` is the state at index 0.
  Invariant(Context& in, const Moment& start, Expr done, const std::vector<Counter>* steady);

  const Study& study() const { return study_; }

  /// Changes the state from that at the start to that at an index.
  void impose(Expr index);
  /// Whether the present state is one that it allows at an index. If not, it is widened.
  bool admit(Expr index);

 private:
  Study study_;
  std::list<std::pair<const Object*, State>> states_;
};

/// One value that may be any item of a list that has some, and another at each read.
Value any_item_of(Context& in, const Sequence& list);

}  // namespace shapeproof::python
