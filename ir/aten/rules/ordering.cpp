#include "families.h"

namespace shapeproof::ir::aten {

std::span<const Operator> ordering_operators() { return {}; }

}  // namespace shapeproof::ir::aten
