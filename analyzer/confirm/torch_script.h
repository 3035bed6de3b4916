#pragma once

#include "reenact.h"

namespace shapeproof {

/// A Python script whose last line is the failing operation, after a few of those that lead up to it.
std::string torch_script(Reenactment& run, ir::OperationId failing);

}  // namespace shapeproof
