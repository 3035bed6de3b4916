// Arithmetic on floats that data or chance decides, of which only bounds are known.
#pragma once

#include "../context/context.h"
#include "shapeproof/ir/uniform_draw.h"

namespace shapeproof::python {

inline bool is_unknown_float(Value value) { return value.as<Unknown>() && value.as<Unknown>()->is_float; }
/// Whether one is an unknown float, and the other a number of any kind.
inline bool involve_unknown_float(Value a, Value b) {
  return (is_unknown_float(a) && (b.is_number() || is_unknown_float(b))) || (is_unknown_float(b) && a.is_number());
}

Value drawn_float(Context& in, const ir::UniformDraw& draw);
/// A new draw from [0, 1).
Value draw_float(Context& in);
Value float_arithmetic(Context& in, Operator op, Value a, Value b);
/// Either answer is possible where the bounds leave it open.
Cond compare_floats(Context& in, Operator op, Value a, Value b);
/// `rounding` makes a whole number of a double, and never a smaller one of a greater.
Expr round_float(Context& in, const Unknown& real, double (*rounding)(double));
/// One of the functions of `math`, by its name.
Value float_function(Context& in, std::string_view name, double (*function)(double), Value argument);

}  // namespace shapeproof::python
