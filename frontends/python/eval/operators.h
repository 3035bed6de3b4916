// Operators: on the builtin types directly, on everything else through special methods.
#pragma once

#include "../context/context.h"
#include "../context/decisions.h"

namespace shapeproof::python {

Value binary(Context& in, Operator op, Value a, Value b, bool is_in_place = false);
Value unary(Context& in, Operator op, Value value);
Value compare(Context& in, Operator op, Value a, Value b);
/// `a is b`.
Value is_same(Context& in, Value a, Value b);
Cond truth_of(Context& in, Value value);
inline bool is_true(Context& in, Value value) { return decide(in, truth_of(in, value)); }

}  // namespace shapeproof::python
