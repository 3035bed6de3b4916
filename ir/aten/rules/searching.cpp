#include "families.h"

namespace shapeproof::ir::aten {

std::span<const Operator> searching_operators() { return {}; }

}  // namespace shapeproof::ir::aten
