#pragma once

#include "../native/host.h"

namespace shapeproof::python {

/// Runs a script for all the sizes of one case at once, and reports an exception that it does not catch.
/// `steps` is used up.
void interpret(const Source& script, Sources& sources, Host& host, ir::Builder& builder, int64_t& steps);

}  // namespace shapeproof::python
