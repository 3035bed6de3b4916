#pragma once

#include "../context/context.h"
#include "../context/primitive.h"

namespace shapeproof::python {

Value evaluate(Context& in, const Node& node);
/// Whether an expression is true.
Cond test(Context& in, const Node& condition);
Arguments evaluate_arguments(Context& in, std::span<const Node> nodes);
/// A variable of the running code.
Value look_up(Context& in, Name name);

}  // namespace shapeproof::python
