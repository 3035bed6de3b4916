#include "families.h"

namespace shapeproof::ir::aten {

std::span<const Operator> fourier_operators() { return {}; }

}  // namespace shapeproof::ir::aten
