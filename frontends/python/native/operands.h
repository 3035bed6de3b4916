// Which Python values PyTorch takes for each input of an operator.
#pragma once

#include "../heap/objects.h"

namespace shapeproof::python {

/// What the input should be, in words, or null if this value may serve.
const char* wanted_instead(const std::string& op, size_t input, Value value);

}  // namespace shapeproof::python
