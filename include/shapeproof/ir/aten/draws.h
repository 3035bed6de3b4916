// The random numbers that a program takes out of tensors, to decide what it does next.
#pragma once

#include "shapeproof/ir/uniform_draw.h"

namespace shapeproof::ir::aten {

/// The only element of a tensor of floats, if `rand` or `uniform_` made it.
std::optional<UniformDraw> sole_draw(Builder& builder, ValueId id);

/// Makes draws of the unknown integers in `element` that chance alone decides, each apart from the others.
/// Until a program reads them they are data, since random tensors mostly stand for that. False if there are none.
bool recognize_draws(Builder& builder, Expr element);

}  // namespace shapeproof::ir::aten
