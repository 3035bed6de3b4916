#include "families.h"

namespace shapeproof::ir::aten {

std::span<const Operator> normalization_operators() { return {}; }

}  // namespace shapeproof::ir::aten
