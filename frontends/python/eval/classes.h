// Making classes and their instances.
#pragma once

#include "../context/context.h"
#include "../context/primitive.h"

namespace shapeproof::python {

/// A `class` statement.
Value make_class(Context& in, const Node& definition);
/// `type.__new__`. A null `body` means that no class statement is behind it.
const Class* new_class(Context& in, const Class* metaclass, std::string name, const Arguments& header,
                       const Namespace& members, const Scope* body);
/// Assigns to `__bases__`.
void replace_bases(Context& in, const Class& type, Value bases);
/// `object.__new__`.
const Object* allocate(Context& in, const Class* type);
/// `type.__call__`.
Value instantiate(Context& in, const Class* type, Arguments arguments);
/// Passes over the builtin types, and so need not load their methods.
std::optional<Value> find_override(const Class* type, Name name);
std::optional<Value> find_in_class(Context& in, const Class* type, Name name, const Class* after = nullptr);

}  // namespace shapeproof::python
