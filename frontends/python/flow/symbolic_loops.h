// `for` loops whose iterations cannot all be run, since the sizes or something unknown decide how many there are.
#pragma once

#include "../context/context.h"
#include "../context/evaluator.h"

namespace shapeproof::python {

/// The body runs for each known item, and once for all that an unknown one stands for.
Flow run_outlined(Context& in, const Node& loop, const Sequence& outline);
/// The iterations on one item that occurs `count` times in a row. `draw` gives the loop's variable its value for it.
Flow run_repeats(Context& in, const Node& loop, Value item, Expr count, const std::function<Value()>& draw);

}  // namespace shapeproof::python
