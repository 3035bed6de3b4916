// The operations on whole lists, tuples, strings and dicts from which the models build their methods.
// The plain forms pass over a subclass's own methods.
#pragma once

#include "keys.h"

namespace shapeproof::python {

Value length_of(Context& in, Value container, bool is_plain = false);
Value contains(Context& in, Value container, Value item, bool is_plain = false);
/// `+` and `*`. Nothing if they are not containers that take it.
std::optional<Value> combine_containers(Context& in, Operator op, Value a, Value b);
std::optional<Value> compare_containers(Context& in, Operator op, Value a, Value b);

/// How containers compare their items.
Cond is_same_or_equal(Context& in, Value a, Value b);
/// What `**` makes of a mapping.
std::vector<std::pair<Value, Value>> entries_of(Context& in, Value mapping);

}  // namespace shapeproof::python
