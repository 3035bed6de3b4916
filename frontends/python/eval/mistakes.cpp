#include "mistakes.h"

#include "../context/exceptions.h"

namespace shapeproof::python {

void reject(Context& in, const char* type, const std::string& message, Tags causes) {
  const auto is_builtins = [&](const Frame& frame) {
    return frame.module == in.stack.builtins() || frame.module->name.starts_with("_builtin_types.");
  };
  const Frame* caller = &in.frame();
  while (caller->caller && caller->is_modelled() && is_builtins(*caller)) caller = caller->caller;
  if (caller->is_modelled() && caller->handlers == 0) in.exceptions.fail(type, message, causes);
  in.exceptions.raise(in.exceptions.make(Name(type), in.heap.make_str(message, causes)), causes);
}

void reject_type(Context& in, Value culprit, const std::string& complaint) {
  const Class* type = in.heap.class_of(culprit);
  if (!type->is_builtin || culprit.as<Class>()) in.exceptions.refuse(culprit, complaint);
  reject(in, "TypeError", "a value of type '" + type->name + "' " + complaint, culprit.tags());
}

}  // namespace shapeproof::python
