// Python's source for values, and for a call of a PyTorch operator, which follows from its schema.
#pragma once

#include "pinned.h"

namespace shapeproof {

/// An expression for any bytes, so that no name can become code.
std::string python_text(std::string_view text);
std::string python_type(ir::DType type);
std::string python_number(const Number& number, ir::DType type);

/// `inputs` has an expression for each of the call's operands.
std::string python_call(const ir::Call& call, const std::vector<std::string>& inputs);

}  // namespace shapeproof
