// Autograd's part in each operator: what it refuses, and what it records.
#pragma once

#include "../autograd/graph.h"
#include "overloads.h"

namespace shapeproof::python {

/// An attribute of the object that `_native.register_modes` was given.
Value mode(In in, Name name);
Truth is_in_mode(In in, Name name);

/// Fails where it surely holds, and is unknown where it may. `claim` is worded for the first.
void refuse_if(In in, Truth when, const std::string& claim, const std::string& doubt);

/// For an operator that has just been added. `targets` are those of its operands that it writes its results into.
void record(In in, const Match& match, std::span<const Value> results, std::span<const Tensor* const> targets);

void check_may_require_gradient(In in, const Tensor& tensor);

}  // namespace shapeproof::python
