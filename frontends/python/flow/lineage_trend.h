#pragma once

#include "../autograd/graph.h"

namespace shapeproof::python {

/// What autograd knows of a tensor at the start of each iteration of a loop.
class LineageTrend {
 public:
  LineageTrend(Context& in, const Tensor& first);

  Lineage at(Context& in);
  /// False if a backward pass or a write could tell it from what was given out.
  bool admit(Context& in, const Tensor& after);

 private:
  void take_in(Context& in, const Tensor& tensor);

  Lineage first_;
  Lineage given_;
  GradNode any_{.is_needed = {true}};
  std::vector<VersionCounter> counters_;
  bool is_ever_needed_ = false;
  bool keeps_leaf_ = true;
  bool has_changed_ = false;
};

}  // namespace shapeproof::python
