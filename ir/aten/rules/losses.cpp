#include "families.h"

namespace shapeproof::ir::aten {

std::span<const Operator> losses_operators() { return {}; }

}  // namespace shapeproof::ir::aten
