#pragma once

#include "../context/context.h"

namespace shapeproof::python {

/// Whether code that is passed over might have raised. Not if it only defines names, and calls what has a
/// row or is in a package that we lack.
bool may_raise(Context& in, const Node& statement);

}  // namespace shapeproof::python
