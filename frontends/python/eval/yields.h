// The statements at which a generator stops.
#pragma once

#include "../context/context.h"

namespace shapeproof::python {

/// Stops at a statement's `yield`, or goes on from there. `finish` runs the statement once the `yield` has a value.
Flow run_yield(Context& in, const Node& statement, const Node& yield, const std::function<Flow()>& finish);

}  // namespace shapeproof::python
