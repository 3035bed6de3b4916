// NumPy's int64, float64 and bool are Python's numbers with a mark, so that they serve as sizes, keys and counters at
// no cost. Where they behave otherwise than Python's, models/numpy/_scalars.py takes over.
#pragma once

#include "../context/context.h"

namespace shapeproof::python {

const Class* class_of_numpy_scalar(Context& in, Value scalar);

/// Whether a value is such a scalar, and the attribute is to come from NumPy's class for it.
bool is_attribute_of_numpys(Context& in, Value owner, Name name);
std::optional<Value> find_on_numpy_scalar(Context& in, Value scalar, Name name);

/// Whether one operand is such a scalar, and NumPy may answer otherwise than Python would.
bool differs_in_numpy(Context& in, Operator op, Value a, Value b);
Value operate_in_numpy(Context& in, Operator op, Value a, Value b);

}  // namespace shapeproof::python
