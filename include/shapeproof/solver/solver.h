// The decision ladder: folding, intervals, probing, small enumerations, Z3, large enumerations.
//
// Every budget counts work and not time, so that answers are the same on every run.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <unordered_map>

#include "shapeproof/solver/expr.h"

namespace shapeproof {

struct Answer {
  enum class Status : uint8_t { Satisfiable, Unsatisfiable, Unknown };

  Status status = Status::Unknown;
  Point model{};  ///< When satisfiable: checked with our own arithmetic.

  bool is_satisfiable() const { return status == Status::Satisfiable; }
  bool is_unsatisfiable() const { return status == Status::Unsatisfiable; }
};

class Tape;
class Z3Backend;

/// Answers questions about the conditions of one Context.
class Solver {
 public:
  /// `work` is for all queries together, in operands evaluated. Beyond it, only a few points of each are tried.
  explicit Solver(int64_t work = 3'000'000'000);
  ~Solver();
  Solver(const Solver&) = delete;
  Solver& operator=(const Solver&) = delete;

  Answer satisfy(Cond condition);
  /// Whether `goal` can hold together with `facts`, which must be satisfiable by themselves.
  /// The model leaves out the symbols of facts that have no bearing on the goal.
  Answer satisfy(Cond goal, std::span<const Cond> facts);

  int64_t work_left() const { return work_left_; }

  /// True only if proved.
  bool is_valid(Cond condition) { return satisfy(!condition).is_unsatisfiable(); }
  bool are_equivalent(Cond a, Cond b) { return a.is(b) || (is_valid(implies(a, b)) && is_valid(implies(b, a))); }

  /// A model near `target`: first the largest distance is made small, then each symbol's in turn.
  /// It has a value for every symbol of `target`.
  std::optional<Point> nearest(Cond condition, const Point& target);

 private:
  Answer decide(Cond condition);
  Answer climb_ladder(Cond condition, Tape& tape);

  std::unordered_map<const Node*, Answer> answers_;
  std::unique_ptr<Z3Backend> z3_;  // made on first use, since that takes 25 ms
  int64_t work_left_;
  int hard_queries_ = 0;
};

/// Groups the conjuncts of a condition so that no two groups share a symbol.
std::vector<Cond> independent_parts(Cond condition);

}  // namespace shapeproof
