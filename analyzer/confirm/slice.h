// The part of a pipeline's program that some operations depend on, at concrete sizes.
#pragma once

#include "shapeproof/ir/program.h"

namespace shapeproof {

/// In program order, with `last` themselves.
std::vector<ir::OperationId> slice_to(const ir::Program& program, std::vector<ir::OperationId> last);

/// A replay file for the runner. It holds no shape but those that the program itself asks for.
std::string replay_file(const ir::Program& program, const std::vector<ir::OperationId>& operations);

}  // namespace shapeproof
