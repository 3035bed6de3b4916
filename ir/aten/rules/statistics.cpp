#include "families.h"

namespace shapeproof::ir::aten {

std::span<const Operator> statistics_operators() { return {}; }

}  // namespace shapeproof::ir::aten
