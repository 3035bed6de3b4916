#pragma once

#include "overloads.h"

namespace shapeproof::python {

/// Tells the Meter of the operator that was added last.
void meter_operator(In in, const Match& match, std::span<const Value> results, std::span<const Tensor* const> targets);

}  // namespace shapeproof::python
