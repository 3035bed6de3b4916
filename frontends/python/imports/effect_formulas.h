// A row's formulas are Python, and together they make the function that is called in place of the real one.
#pragma once

#include "../syntax/tree.h"
#include "effect_rows.h"

namespace shapeproof::python {

/// A module with that function's `def`, and nothing else.
Node definition_of(const Row& row);

}  // namespace shapeproof::python
