#pragma once

#include "node.h"

namespace shapeproof {

/// An expression flattened for evaluating many times, at points or over boxes.
class Tape {
 public:
  /// Evaluating over a box costs about as much as this many points.
  static constexpr int64_t kBoxCost = 12;

  explicit Tape(Expr root);
  explicit Tape(Cond root) : Tape(as_expr(root)) {}

  /// The order in which the evaluators take their arguments.
  std::span<const Symbol> symbols() const { return symbols_of(root_); }
  size_t length() const { return instructions_.size(); }
  /// The operands that it has gone through so far, those over boxes and in its making weighing more.
  int64_t work() const { return passes_ * operands_; }

  /// May throw Overflow.
  Wide at(std::span<const int64_t> point);
  Interval over(std::span<const Interval> box);

 private:
  static constexpr int64_t kMakingCost = 40;

  struct Operand {
    uint32_t slot;   // slot 0 holds zero
    int64_t number;  // an argument's constant, or a term's coefficient
  };
  struct Instruction {
    const Node* node;
    std::vector<Operand> operands;
  };

  Wide execute(const Instruction& instruction) const;

  Expr root_;
  std::vector<Instruction> instructions_;  // their slots follow those of the symbols
  std::unordered_map<const Node*, uint32_t> slots_;
  std::vector<Wide> values_;
  std::vector<Interval> ranges_;
  int64_t operands_ = 1;
  int64_t passes_ = kMakingCost;
};

}  // namespace shapeproof
