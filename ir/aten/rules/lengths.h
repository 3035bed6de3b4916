// The lengths of a batch of padded sequences, which packing and CTC take as integers.
#pragma once

#include "families.h"

namespace shapeproof::ir::aten {

class Lengths {
 public:
  Lengths(Op& op, ValueId id);

  /// Like indices, lengths that the user's data gives are assumed to be valid.
  bool is_trusted() const { return is_trusted_; }
  /// Bounds on them all, in whatever order.
  const std::optional<Extremes>& bounds() const { return bounds_; }
  std::optional<Expr> total();

  /// The format gets the length at fault, and then the limit.
  void require_at_least(Expr least, const char* format);
  void require_at_most(Expr most, const char* format);
  void require_total(Expr total, const char* format);
  void require_decreasing();

 private:
  std::optional<Shape> listed(const Tensor& lengths);
  void leave_unchecked();
  void require_of_bound(Cond condition, bool is_attained, Message message);

  Op& op_;
  const Tensor& given_;
  const Tensor* unsorted_;  // what they were sorted from, or else the same
  bool is_sorted_ = false;
  bool is_trusted_ = false;
  std::optional<Extremes> bounds_;
};

}  // namespace shapeproof::ir::aten
