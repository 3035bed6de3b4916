#pragma once

#include "study.h"

namespace shapeproof::python {

/// How an integer depends on a loop's index: not at all, by equal steps, between fixed bounds, or between bounds that
/// move by equal steps. Each of these is tried when the one before has failed.
class IntegerTrend {
 public:
  enum class Fit : uint8_t { Holds, Widened, Hopeless };

  /// `may_move` is false where one value must serve all iterations.
  IntegerTrend(const Study& study, Expr first, bool may_move);

  bool is_exact() const { return is_exact_; }
  Interval range() const { return {lo_.start.bounds().lo, hi_.start.bounds().hi}; }

  /// Its value at the start of an iteration. This is remembered, to see what the iteration adds.
  Expr at(Study& study, Expr index);
  Fit admit(Study& study, Expr after);

 private:
  struct Line {
    Expr start;
    Expr step = 0;
    int widenings = 0;

    Expr at(Expr index) const { return start + step * index; }
  };

  void start_counting(Study& study, Expr step);
  /// `sign` is 1 for the upper bound, and -1 for the lower.
  Fit admit(Study& study, Expr after, Line& bound, int sign);

  Expr first_;
  Expr before_;
  Line lo_;
  Line hi_;
  bool is_exact_;
  bool may_move_;
  bool is_unbounded_ = false;
};

}  // namespace shapeproof::python
