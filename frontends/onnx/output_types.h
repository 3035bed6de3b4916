#pragma once

#include <span>

#include "shapeproof/ir/program.h"
#include "type.h"

namespace shapeproof::onnx {

/// The type of an output that its schema leaves open, and that an attribute or the form of an input settles.
/// An input that is left out has no type.
Type open_output_type(const ir::Call& call, InputTypes inputs);

}  // namespace shapeproof::onnx
