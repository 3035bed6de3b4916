#include "variables.h"

namespace shapeproof::python {

const Scope* scope_for(const Scope* scope, Name name) {
  if (!scope->code) return scope;
  const bool is_global = lists(scope->code->globals, name);
  if (!is_global && !lists(scope->code->nonlocals, name)) return scope;
  do {
    scope = scope->outer;
  } while (scope->code && (is_global || scope->is_class_body || !lists(scope->code->locals, name)));
  return scope;
}

const Value* find_variable(const Context& in, const Scope* scope, Name name) {
  for (const Scope* at = scope; at; at = at->outer) {
    // A class body is no enclosing scope, except for the class that `super()` needs.
    if (at->is_class_body && at != scope && name != "__class__"_n) continue;
    if (const Value* found = at->attributes.find(name)) return found;
    // What a class body binds, it reads past the functions around it.
    if (at == scope && at->is_class_body && at->outer->code && lists(at->code->locals, name)) {
      while (at->outer->code) at = at->outer;
      continue;
    }
    if (!at->code || at->is_class_body) continue;
    if (lists(at->code->locals, name)) return nullptr;
    if (lists(at->code->globals, name)) return scope_for(at, name)->attributes.find(name);
  }
  return in.stack.builtins() ? in.stack.builtins()->attributes.find(name) : nullptr;
}

}  // namespace shapeproof::python
