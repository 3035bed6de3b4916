#include "families.h"

namespace shapeproof::ir::aten {

std::span<const Operator> activations_operators() { return {}; }

}  // namespace shapeproof::ir::aten
