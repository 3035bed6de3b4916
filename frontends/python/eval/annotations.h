#pragma once

#include "../context/context.h"

namespace shapeproof::python {

/// Python only stores an annotation, so an unknown part of it is no gap.
Value evaluate_annotation(Context& in, const Node& annotation);
/// Likewise, for the expression inside one.
Value value_of_annotation(Context& in, const Node& expression);

}  // namespace shapeproof::python
