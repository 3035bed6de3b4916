#include "families.h"

namespace shapeproof::ir::aten {

std::span<const Operator> dropout_operators() { return {}; }

}  // namespace shapeproof::ir::aten
