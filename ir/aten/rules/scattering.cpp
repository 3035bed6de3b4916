#include "families.h"

namespace shapeproof::ir::aten {

std::span<const Operator> scattering_operators() { return {}; }

}  // namespace shapeproof::ir::aten
