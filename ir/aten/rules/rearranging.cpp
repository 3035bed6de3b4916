#include "families.h"

namespace shapeproof::ir::aten {

std::span<const Operator> rearranging_operators() { return {}; }

}  // namespace shapeproof::ir::aten
