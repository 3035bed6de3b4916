#include "families.h"

namespace shapeproof::ir::aten {

std::span<const Operator> pooling_operators() { return {}; }

}  // namespace shapeproof::ir::aten
