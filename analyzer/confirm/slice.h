// The part of a pipeline's program that some operations depend on, at concrete sizes.
#pragma once

#include "shapeproof/ir/program.h"

namespace shapeproof {

/// In program order, with `last` themselves.
std::vector<ir::OperationId> slice_to(const ir::Program& program, std::vector<ir::OperationId> last);

/// A replay file for the runner. It holds no shape but those that the program itself asks for.
std::string replay_file(const ir::Program& program, const std::vector<ir::OperationId>& operations);

/// The index that the program's failure names, if it is about one.
std::optional<int64_t> failing_index(const ir::Program& program);

/// A size of a program whose dims are pinned.
inline int64_t number_of(Expr size) { return narrow(evaluate(size, {})); }

}  // namespace shapeproof
