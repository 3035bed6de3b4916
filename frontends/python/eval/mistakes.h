// Errors that a builtin raises for what it was given. Unlike Exceptions::fail, these look past the builtins' own
// models, which only hand the arguments on.
#pragma once

#include "../context/context.h"

namespace shapeproof::python {

[[noreturn]] void reject(Context& in, const char* type, const std::string& message, Tags causes = {});
/// A TypeError, unless the culprit's class is one that we model only in part.
[[noreturn]] void reject_type(Context& in, Value culprit, const std::string& complaint);

}  // namespace shapeproof::python
