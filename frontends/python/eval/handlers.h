// The statements that may catch an exception.
#pragma once

#include "../context/context.h"
#include "../context/evaluator.h"

namespace shapeproof::python {

Flow run_try(Context& in, const Node& statement);
Flow run_with(Context& in, const Node& statement);

}  // namespace shapeproof::python
