// The geometry that convolutions and pools share.
#pragma once

#include "../op.h"

namespace shapeproof::ir {

/// How a kernel slides along one spatial axis.
struct Window {
  Expr kernel;
  int64_t stride;
  int64_t dilation;
  Expr padding;  ///< Both sides together; 0 when automatic.
  Expr leading_padding;
  bool is_same_padded;

  Expr extent() const { return (kernel - 1) * dilation + 1; }
};

/// Reads `strides`, `dilations`, `pads` and `auto_pad`.
std::vector<Window> windows_of(Op& op, const Shape& kernel);

}  // namespace shapeproof::ir
