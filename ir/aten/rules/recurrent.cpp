#include "families.h"

namespace shapeproof::ir::aten {

std::span<const Operator> recurrent_operators() { return {}; }

}  // namespace shapeproof::ir::aten
