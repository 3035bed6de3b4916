// What a call in code that is not run would do, going by the table of effects.
#pragma once

#include "../context/context.h"
#include "../imports/effect_rows.h"

namespace shapeproof::python {

/// The name by which rows know a model's function.
Name qualified_name(const Function& model);
/// Of a callee as it is written. The program's own functions have no row, since their code says more.
Effect effect_of_callee(Context& in, const Scope* scope, const Node& callee);

}  // namespace shapeproof::python
