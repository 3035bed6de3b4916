// What code and objects can reach, as far as that shows without running anything.
#pragma once

#include "../context/context.h"

namespace shapeproof::python {

using ValueVisitor = std::function<void(Value)>;

/// The values of the variables that some code mentions.
void for_each_variable(Context& in, const Scope* scope, const Node& code, const ValueVisitor& visit);
/// The values that an object holds. The models' classes and modules count as holding none.
void for_each_reference(Context& in, const Object& object, const ValueVisitor& visit);
/// What a name or a chain of attributes holds. None if that does not show.
Value peek(Context& in, const Scope* scope, const Node& node);
bool is_modelled_namespace(const Object& object);

}  // namespace shapeproof::python
