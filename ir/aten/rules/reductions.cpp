#include "families.h"

namespace shapeproof::ir::aten {

std::span<const Operator> reductions_operators() { return {}; }

}  // namespace shapeproof::ir::aten
