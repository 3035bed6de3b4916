#include "families.h"

namespace shapeproof::ir::aten {

std::span<const Operator> resampling_operators() { return {}; }

}  // namespace shapeproof::ir::aten
