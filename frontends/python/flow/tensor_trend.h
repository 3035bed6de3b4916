#pragma once

#include "integer_trend.h"
#include "shapeproof/ir/aten/stand_ins.h"

namespace shapeproof::python {

/// How a tensor of one rank and type depends on a loop's index.
class TensorTrend {
 public:
  using Fit = IntegerTrend::Fit;

  TensorTrend(const Study& study, ir::ValueId first, bool may_move);

  bool has_exact_shape() const { return std::ranges::all_of(dims_, &IntegerTrend::is_exact); }

  /// `is_many` if it stands for each of a run of tensors.
  ir::ValueId at(Study& study, Expr index, bool is_many);
  Fit admit(Study& study, ir::ValueId after);

 private:
  bool admit_elements(Study& study, const ir::Tensor& after);

  ir::ValueId first_;
  ir::ValueId before_ = ir::kAbsent;
  std::vector<ir::ValueId> seen_;  // whose memory it may have
  ir::Tensor common_;              // all but its dims
  std::vector<IntegerTrend> dims_;
  ir::aten::Likeness likeness_;
  int widenings_ = 0;
};

}  // namespace shapeproof::python
