// Which scope a name belongs to.
#pragma once

#include "context.h"

namespace shapeproof::python {

/// The scope in which code that runs in `scope` binds the name.
const Scope* scope_for(const Scope* scope, Name name);
/// Null if it has no value. It may be a LazyImport.
const Value* find_variable(const Context& in, const Scope* scope, Name name);

inline bool lists(const std::vector<Name>& names, Name name) { return std::ranges::find(names, name) != names.end(); }

/// Binds a variable of the running code.
inline void set_variable(Context& in, Name name, Value value) {
  in.heap.store(*scope_for(in.frame().scope, name), name, value);
}

}  // namespace shapeproof::python
