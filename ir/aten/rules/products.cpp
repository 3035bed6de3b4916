#include "families.h"

namespace shapeproof::ir::aten {

std::span<const Operator> products_operators() { return {}; }

}  // namespace shapeproof::ir::aten
