// Which device an operator runs on, and which of its tensors may be on another.
#pragma once

#include "overloads.h"

namespace shapeproof::python {

/// That of its tensors. Nothing if it has none.
std::optional<Expr> device_of_operands(In in, const Match& match);

/// For the operator that has just run: refuses tensors on the wrong device, and puts each new result on its own.
/// A tensor that a model makes for itself, `is_internal`, goes wherever it is needed unless the model says where.
void settle_devices(In in, const Match& match, std::span<const Value> results, bool is_internal);

/// Whether the script stands for a caller that we do not have, and so leaves it open where its tensors are.
bool places_freely(In in);

}  // namespace shapeproof::python
