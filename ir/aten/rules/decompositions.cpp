#include "families.h"

namespace shapeproof::ir::aten {

std::span<const Operator> decompositions_operators() { return {}; }

}  // namespace shapeproof::ir::aten
