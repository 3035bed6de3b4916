// The iterator protocol.
#pragma once

#include "../context/context.h"

namespace shapeproof::python {

/// `is_plain` passes over a subclass's `__iter__`.
Value iterate(Context& in, Value iterable, bool is_plain = false);
/// Nothing at the end. Given an exception, a generator raises it where it stopped.
std::optional<Value> next_item(Context& in, Value iterator, const Object* exception = nullptr);
std::vector<Value> collect(Context& in, Value iterable);
/// What iterating gives for an item of a sequence; see Sequence::makes_items.
Value drawn(Context& in, Value item, bool is_made);

}  // namespace shapeproof::python
