// `torch.set_default_dtype`. The rules give float32 wherever PyTorch gives the default type.
#pragma once

#include "overloads.h"

namespace shapeproof::python {

/// A call that makes floats from nothing, with the type that it leaves out. Nothing for any other.
std::optional<Match> with_default_type(In in, const Match& match);

/// A result that became a float although no operand is one, as a quotient of integers does, in the default type.
Value in_default_type(In in, const Match& match, Value result);

}  // namespace shapeproof::python
