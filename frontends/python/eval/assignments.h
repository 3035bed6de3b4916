// Binding and deleting targets.
#pragma once

#include "../context/context.h"

namespace shapeproof::python {

void assign(Context& in, const Node& target, Value value);
/// `+=` and the like.
void augment(Context& in, const Node& statement);
void annotate(Context& in, const Node& statement);
void delete_target(Context& in, const Node& target);
/// Records a tensor's shape for the editor. `at` is the name that gets it or is read, or the `return` that gives it.
void note_binding(Context& in, const Node& at, Value value, bool is_read = false);

}  // namespace shapeproof::python
