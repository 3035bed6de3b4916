#include "families.h"

namespace shapeproof::ir::aten {

std::span<const Operator> indexing_operators() { return {}; }

}  // namespace shapeproof::ir::aten
