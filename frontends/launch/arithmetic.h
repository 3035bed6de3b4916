#pragma once

#include "expansion.h"

namespace shapeproof::launch {

/// What stands in `$((...))`. Nothing unless it has only integers, variables that hold them, and `+ - * / %`.
std::optional<int64_t> evaluate(std::string_view formula, const Scope& scope);

}  // namespace shapeproof::launch
