// Reading and writing attributes, with descriptors.
#pragma once

#include "../context/context.h"

namespace shapeproof::python {

/// `is_plain` passes over `__getattribute__` and `__getattr__`.
std::optional<Value> find_attribute(Context& in, Value owner, Name name, bool is_plain = false);
Value get_attribute(Context& in, Value owner, Name name);
/// `is_plain` passes over `__setattr__`.
void set_attribute(Context& in, Value owner, Name name, Value value, bool is_plain = false);
void delete_attribute(Context& in, Value owner, Name name, bool is_plain = false);
/// A class member as its instance sees it, or the class if `self` is null.
Value bind_member(Context& in, Value member, const Value* self, const Class* type);
Value builtin(Context& in, Name name);

}  // namespace shapeproof::python
