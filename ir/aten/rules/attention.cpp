#include "families.h"

namespace shapeproof::ir::aten {

std::span<const Operator> attention_operators() { return {}; }

}  // namespace shapeproof::ir::aten
