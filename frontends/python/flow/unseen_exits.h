// Stops the run where code that is passed over might have ended it.
#pragma once

#include "../context/context.h"

namespace shapeproof::python {

void stop_if_may_exit(Context& in, const Node& statement, const Unknown* cause);

}  // namespace shapeproof::python
