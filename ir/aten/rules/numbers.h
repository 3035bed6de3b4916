// Checks of the plain arguments of mathematical operators.
#pragma once

#include "elementwise.h"

namespace shapeproof::ir::aten {

/// For a coefficient of a kernel, which some devices hold in float32 where the tensor has halves.
void require_coefficient(Op& op, Name number);
/// For all that the schema has.
void require_coefficients(Op& op);
void require_above_zero(Op& op, Name number);
/// Requires one number not to exceed another.
void require_ordered(Op& op, Name lower, Name upper);
/// Requires a string to be one of some words, if it is given.
void require_word(Op& op, Name name, std::initializer_list<std::string_view> words);
/// For the kernels that do not cast their results into `out=`. Call it after the outputs.
void require_exact_outs(Op& op);

}  // namespace shapeproof::ir::aten
