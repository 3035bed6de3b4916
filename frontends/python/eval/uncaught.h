#pragma once

#include "../context/context.h"

namespace shapeproof::python {

/// Ends the run with the finding that an exception stands for. An exit with a status of 0 has none.
[[noreturn]] void report_uncaught(Context& in, const Object* exception);

}  // namespace shapeproof::python
