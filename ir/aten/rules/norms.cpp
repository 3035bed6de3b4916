#include "families.h"

namespace shapeproof::ir::aten {

std::span<const Operator> norms_operators() { return {}; }

}  // namespace shapeproof::ir::aten
