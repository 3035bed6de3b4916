#pragma once

#include "../op.h"

namespace shapeproof::ir::aten {

/// PyTorch refuses to write into input 0 while it reads another view of part of the same memory.
void require_no_overlap(Op& op, size_t input);

}  // namespace shapeproof::ir::aten
