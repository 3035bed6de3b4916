// str(), repr() and format().
#pragma once

#include "../context/context.h"

namespace shapeproof::python {

/// `str()` or `repr()`. Unknown where we do not know the exact text.
Value to_text(Context& in, Value value, bool is_repr);
Value formatted(Context& in, Value value, const std::string& spec);

}  // namespace shapeproof::python
