#include "families.h"

namespace shapeproof::ir::aten {

std::span<const Operator> solvers_operators() { return {}; }

}  // namespace shapeproof::ir::aten
