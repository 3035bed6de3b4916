#pragma once

#include "../context/context.h"

namespace shapeproof::python {

/// A module's attribute, which may take an import or the module's `__getattr__` to find.
std::optional<Value> find_on_module(Context& in, const Module& module, Name name);

}  // namespace shapeproof::python
