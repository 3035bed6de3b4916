#pragma once

#include "../context/context.h"

namespace shapeproof::python {

/// Equal for two states that no run of `body` can tell apart.
std::string fingerprint(Context& in, const Node& body);

}  // namespace shapeproof::python
