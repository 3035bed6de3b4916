#include "introspection.h"

#include "../imports/modules.h"
#include "attributes.h"
#include "calls.h"
#include "keys.h"

namespace shapeproof::python {
namespace {

std::string qualified_name(std::string name, const Scope* outer) {
  for (; outer && outer->code; outer = outer->outer) {
    if (outer->code->name != "<comprehension>"_n && outer->code->name != "<string>"_n)
      name.insert(0, outer->code->name.text() + (outer->is_class_body ? "." : ".<locals>."));
  }
  return name;
}

bool is_projects(const Module& module) { return !module.source->is_embedded && !module.source->is_installed; }

Value docstring_of(Context& in, const Code& code) {
  const bool has_one =
      code.body.kind == Syntax::Block && !code.body.kids.empty() && code.body[0].kind == Syntax::String;
  return has_one ? in.heap.make_str(code.body[0].text) : Value();
}

Value new_annotations(Context& in, const Object& owner, const Namespace& annotations) {
  const auto* dict = in.heap.make<Dict>(in.types().dict);
  for (const auto& [name, value] : annotations.entries()) insert(in, *dict, in.heap.make_str(name.text()), value);
  in.heap.store(owner, "__annotations__"_n, dict);
  return dict;
}

std::optional<Value> ask_models(Context& in, Name function, Value owner, Name name) {
  const Value module = in.modules.import("_builtin_types.implied");
  const Value found = call(in, get_attribute(in, module, function), {owner, in.heap.make_str(name.text())});
  return found.object() == builtin(in, "NotImplemented"_n).object() ? std::nullopt : std::optional(found);
}

}  // namespace

const Module* module_of(const Class& type) {
  const Scope* scope = type.body;
  while (scope && scope->outer) scope = scope->outer;
  return scope ? Value(scope).as<Module>() : nullptr;
}

std::optional<Value> special_attribute(Context& in, const Class& type, Name name) {
  if (name == "__mro__"_n) return in.heap.make_sequence(in.types().tuple, {type.mro.begin(), type.mro.end()});
  if (type.attributes.find(name)) return std::nullopt;
  if (name == "__name__"_n) return in.heap.make_str(type.name);
  const Module* module = module_of(type);
  const bool is_pythons = type.is_builtin || (module == in.stack.builtins() && !type.name.starts_with('_'));
  if (name == "__module__"_n && is_pythons) return in.heap.make_str("builtins");
  if (name == "__qualname__"_n)
    return in.heap.make_str(qualified_name(type.name, type.is_modelled || !type.body ? nullptr : type.body->outer));
  if (type.is_modelled && !is_pythons) return std::nullopt;
  const std::span bases =
      type.is_builtin ? std::span(type.mro).subspan(1).first(type.mro.size() > 1 ? 1 : 0) : std::span(type.bases);
  if (name == "__bases__"_n) return in.heap.make_sequence(in.types().tuple, {bases.begin(), bases.end()});
  if (name == "__base__"_n && bases.size() == 1) return bases[0];
  if (name == "__annotations__"_n && !type.is_modelled) return new_annotations(in, type, {});
  if (name == "__doc__"_n && module && !module->source->is_embedded) return docstring_of(in, *type.body->code);
  return std::nullopt;
}

std::optional<Value> special_attribute(Context& in, const Function& function, Name name) {
  if (name == "__name__"_n) return in.heap.make_str(function.code->name.text());
  if (!is_users(&function)) return std::nullopt;
  if (name == "__module__"_n) return in.heap.make_str(function.module->name);
  // Our functools.wraps leaves these to be looked up.
  const Value* wrapped = function.attributes.find("__wrapped__"_n);
  if (wrapped && (name == "__qualname__"_n || name == "__doc__"_n || name == "__annotations__"_n)) {
    in.budget.check_stack();
    if (const std::optional<Value> found = find_attribute(in, *wrapped, name)) return found;
  }
  if (name == "__qualname__"_n) return in.heap.make_str(qualified_name(function.code->name.text(), function.closure));
  if (name == "__doc__"_n && !function.module->source->is_embedded) return docstring_of(in, *function.code);
  if (name == "__annotations__"_n && is_projects(*function.module))
    return new_annotations(in, function, function.annotations);
  if (name == "__doc__"_n || name == "__annotations__"_n) return std::nullopt;
  return ask_models(in, "attribute_of_function"_n, &function, name);
}

std::optional<Value> implied_method(Context& in, const Class& type, Name name) {
  return name.is_dunder() && type.is_complete("_"_n) ? ask_models(in, "method_of_class"_n, &type, name) : std::nullopt;
}

}  // namespace shapeproof::python
