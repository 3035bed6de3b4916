#pragma once

#include "../context/context.h"

namespace shapeproof::python {

/// Whether code that is passed over might have raised. Not if it only defines names, says something, or uses what is
/// harmless.
bool may_raise(Context& in, const Node& node);

}  // namespace shapeproof::python
