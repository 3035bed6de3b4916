// The shapes of results that are too large to compute. Many of PyTorch's meta kernels are written in Python, and so
// are missing from LibTorch.
#pragma once

#include "operator.h"

namespace shapeproof::runner::aten {

/// Runs the meta kernel or, for a convolution or the like without one, the real kernel on an empty batch.
Values run_without_data(const Operator& op, const Call& call);

/// What `Kernel::sketch` should be. Empty for an operator that must be computed.
std::function<Values(const Call&)> sketch_for(const Operator& op);

}  // namespace shapeproof::runner::aten
