#pragma once

#include "../context/context.h"
#include "../context/evaluator.h"

namespace shapeproof::python {

/// A statement of the user's that cannot be followed is abandoned, and the run goes on after it.
Flow execute(Context& in, const Node& statement);

}  // namespace shapeproof::python
