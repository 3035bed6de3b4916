#pragma once

#include "../context/context.h"

namespace shapeproof::python {

/// Evaluates an annotation for the exceptions that it raises. Its value is only stored, so an unknown part is no gap.
void check_annotation(Context& in, const Node& annotation);

}  // namespace shapeproof::python
