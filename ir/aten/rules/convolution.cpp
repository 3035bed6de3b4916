#include "families.h"

namespace shapeproof::ir::aten {

std::span<const Operator> convolution_operators() { return {}; }

}  // namespace shapeproof::ir::aten
