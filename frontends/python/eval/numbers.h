// Arithmetic on ints and floats, exactly as CPython does it.
#pragma once

#include "../context/context.h"

namespace shapeproof::python {

Value arithmetic(Context& in, Operator op, Value a, Value b);
Cond compare_numbers(Context& in, Operator op, Value a, Value b);
/// An integer, or something with `__index__`.
Expr index_of(Context& in, Value value);
Real real_of(Context& in, Value number);

}  // namespace shapeproof::python
