#pragma once

#include "../context/context.h"
#include "../context/evaluator.h"

namespace shapeproof::python {

Flow run_while(Context& in, const Node& statement);
Flow run_for(Context& in, const Node& statement);
/// Gathers the items into a builtin of this name. Without one, it gives a generator.
Value run_comprehension(Context& in, const Node& generator, Name type);

}  // namespace shapeproof::python
