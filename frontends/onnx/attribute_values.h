#pragma once

#include "shapeproof/ir/program.h"

namespace shapeproof::onnx {

/// Why the kernel of a standard operator would refuse its attributes' values, or empty. ONNX Runtime makes a kernel
/// for each node at load time, also for one that never runs. The call must have passed fault_of_form().
std::string fault_of_values(const ir::Call& call);

}  // namespace shapeproof::onnx
