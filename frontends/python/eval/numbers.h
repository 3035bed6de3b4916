// Arithmetic on ints and floats, exactly as CPython does it.
#pragma once

#include "../context/context.h"

namespace shapeproof::python {

/// A bool, an int of any size or a float, and no instance of a subclass.
inline bool is_numeric(Value value) { return value.is_number() || value.as<BigInt>(); }

/// Whether data, chance or a loop's index has a say in it, so that no case can be split for each value.
inline bool is_beyond_dims(Expr number) {
  return !number.known() && (number.involves(Role::Opaque) || number.involves(Role::Index));
}

Value arithmetic(Context& in, Operator op, Value a, Value b);
Cond compare_numbers(Context& in, Operator op, Value a, Value b);
/// An integer, or something with `__index__`.
Expr index_of(Context& in, Value value);
Real real_of(Context& in, Value number);

}  // namespace shapeproof::python
