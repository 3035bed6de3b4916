#pragma once

#include "shapeproof/solver/expr.h"

namespace shapeproof::python {

/// A condition that is followed only in part.
struct Truth {
  Cond surely = false;
  bool is_doubtful = false;  ///< It may hold elsewhere too.

  static Truth perhaps() { return {false, true}; }
  bool is_possible() const { return is_doubtful || !surely.is_false(); }
  Truth doubted() const { return {false, is_possible()}; }

  friend Truth operator&&(Truth a, Truth b) {
    return {a.surely && b.surely, (a.is_doubtful && b.is_possible()) || (b.is_doubtful && a.is_possible())};
  }
  friend Truth operator||(Truth a, Truth b) {
    const Cond either = a.surely || b.surely;
    return {either, (a.is_doubtful || b.is_doubtful) && !either.is_true()};
  }
  Truth operator!() const { return is_doubtful ? Truth{false, !surely.is_true()} : Truth{!surely}; }
};

}  // namespace shapeproof::python
