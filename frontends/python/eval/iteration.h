// The iterator protocol.
#pragma once

#include "../context/context.h"

namespace shapeproof::python {

/// `is_plain` passes over a subclass's `__iter__`.
Value iterate(Context& in, Value iterable, bool is_plain = false);
/// The next item or the end, or a choice between the two.
Value advance(Context& in, Value iterator);
/// Whether what advance() gave is an item.
Cond has_item(Context& in, Value next);
/// Nothing at the end.
std::optional<Value> next_item(Context& in, Value iterator);
std::vector<Value> collect(Context& in, Value iterable);

}  // namespace shapeproof::python
