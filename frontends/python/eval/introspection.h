// The special attributes that classes and functions have without storing them, such as `__qualname__`.
#pragma once

#include "../context/context.h"

namespace shapeproof::python {

std::optional<Value> special_attribute(Context& in, const Class& type, Name name);
std::optional<Value> special_attribute(Context& in, const Function& function, Name name);
/// A special method that the interpreter never calls, since it knows what the builtin types do: `list.__add__`.
std::optional<Value> implied_method(Context& in, const Class& type, Name name);

/// Null for a class that no class statement made.
const Module* module_of(const Class& type);

}  // namespace shapeproof::python
