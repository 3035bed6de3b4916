// `import` and `from ... import`.
#pragma once

#include "../context/context.h"

namespace shapeproof::python {

void run_import(Context& in, const Node& statement);
void run_import_from(Context& in, const Node& statement);
Value import_member(Context& in, Value module, const std::string& module_name, Name member);
/// The module of an import statement. Empty for a relative one outside a package.
std::string module_named(Context& in, const Node& statement);

}  // namespace shapeproof::python
