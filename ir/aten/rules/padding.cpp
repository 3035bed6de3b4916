#include "families.h"

namespace shapeproof::ir::aten {

std::span<const Operator> padding_operators() { return {}; }

}  // namespace shapeproof::ir::aten
