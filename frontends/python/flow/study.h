// What the parts of a guess about one loop share. See invariant.h.
#pragma once

#include "../context/context.h"

namespace shapeproof::python {

/// What running each iteration would know, and a guess does not.
enum class Loss : uint8_t {
  None,
  Numbers,  ///< Their exact values.
  Objects,  ///< All about some.
  Sizes,    ///< Those of a tensor, which may come to rest after a few iterations.
};

/// An integer that grows evenly with the number of iterations done.
struct Counter {
  Expr start;
  Expr step;

  bool operator==(const Counter& other) const { return start.is(other.start) && step.is(other.step); }
};

/// What the earlier guesses about one run of a loop have shown.
struct Hindsight {
  int guesses = 0;
  int64_t cost_of_last = 0;  ///< Of the last ordinary iteration.
  bool had_gaps = false;     ///< The iterations so far, so that running more of them would not avoid those.
  std::vector<Counter> counters;
};

struct Study {
  Context& in;
  const Moment& start;
  Symbol first_symbol;  ///< No later one has a meaning outside the iteration in which it arose.
  std::string place;    ///< Of the loop, as `file:line`.
  Expr done = 0;        ///< The iterations before the start.
  /// If set, any other counter is taken to be set back now and then, as a place in a source that starts again is.
  const std::vector<Counter>* steady = nullptr;

  std::vector<Counter> counters{};
  bool has_cycles = false;
  Expr next = 0;           ///< The index of the iteration whose start is being checked.
  Loss loss = Loss::None;  ///< Of the last check.
  int objects_left = 512;  ///< That may still get a twin.

  template <class Formula>
  bool is_lasting(Formula formula) const {
    return std::ranges::all_of(symbols_of(formula), [&](Symbol symbol) {
      return symbol.role() == Role::Dim || symbol.precedes(first_symbol);
    });
  }
  void note(Loss more) { loss = std::max(loss, more); }
  const Unknown* forgotten() const {
    return in.heap.make_unknown("the code at " + place + " changes this in a way that is not followed",
                                ir::Problem::AnalysisLimit);
  }
};

}  // namespace shapeproof::python
