#pragma once

#include "shapeproof/frontends/pipeline.h"
#include "shapeproof/ir/builder.h"

namespace shapeproof::python {

/// Compares the program's trace with what its device holds. Beyond that, the bound is a failure and the estimate
/// advice.
void require_room(ir::Builder& builder, const pipeline::Capacity& capacity);

}  // namespace shapeproof::python
