// The mini-language of format specs, for ints, floats and strs.
#pragma once

#include "../context/context.h"

namespace shapeproof::python {

/// `repr` of a float.
std::string float_text(double value);
/// `value` is a number or a str, whether or not its value is known. Raises ValueError as Python does.
Value with_spec(Context& in, Value value, const std::string& spec, Tags tags);

}  // namespace shapeproof::python
