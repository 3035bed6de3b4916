#include "reach.h"

#include "../context/evaluator.h"
#include "../context/variables.h"

namespace shapeproof::python {

bool is_modelled_namespace(const Object& object) {
  if (object.kind == Kind::Class) return static_cast<const Class&>(object).is_modelled;
  return object.kind == Kind::Module && static_cast<const Module&>(object).source->is_hidden();
}

void for_each_variable(Context& in, const Scope* scope, const Node& code, const ValueVisitor& visit) {
  for_each_mentioned_name(code, [&](Name name) {
    in.budget.spend(1);
    if (const Value* value = find_variable(in, scope, name)) visit(*value);
  });
}

void for_each_reference(Context& in, const Object& object, const ValueVisitor& visit) {
  if (is_modelled_namespace(object)) return;
  for (const auto& [name, value] : object.attributes.entries()) visit(value);
  if (object.type) visit(object.type);
  const Value self(&object);
  if (const auto* sequence = self.as<Sequence>()) std::ranges::for_each(sequence->items, visit);
  if (const auto* choice = self.as<Unknown>()) {
    for (const Alternative& one : choice->alternatives) visit(one.value.value_or(Value()));
  }
  if (const auto* type = self.as<Class>()) std::ranges::for_each(type->mro, visit);
  if (const auto* lazy = self.as<LazyImport>(); lazy && lazy->value) visit(*lazy->value);
  if (const auto* boxed = self.as<Boxed>()) visit(boxed->number);
  if (const auto* parent = self.as<Super>()) visit(parent->self);
  if (const auto* method = self.as<Method>()) std::ranges::for_each(std::array{method->function, method->self}, visit);
  if (const auto* dict = self.as<Dict>()) {
    for (const auto& [key, value] : dict->entries) std::ranges::for_each(std::array{key, value}, visit);
    if (dict->mirror) visit(dict->mirror);
  }
  if (const auto* function = self.as<Function>()) {
    if (!function->module->source->is_hidden()) {
      std::ranges::for_each(function->defaults, visit);
      return for_each_variable(in, function->closure, function->code->body, visit);
    }
    for (const Scope* scope = function->closure; scope->code && !scope->is_class_body; scope = scope->outer)
      visit(scope);
  }
}

Value peek(Context& in, const Scope* scope, const Node& node) {
  const Value* found = node.kind == Syntax::Name ? find_variable(in, scope, node.name) : nullptr;
  if (node.kind != Syntax::Attribute) return found ? *found : Value();
  const Value owner = peek(in, scope, node[0]);
  if (owner.as<Unknown>()) return owner;
  // Inside a method that has not been called, `self` has no value yet.
  const Object* holder = owner.object() || !scope->is_class_body ? owner.object() : scope;
  if (const Value* own = holder ? holder->attributes.find(node.name) : nullptr) return *own;
  const Class* type = owner.as<Class>() ? owner.as<Class>() : in.heap.class_of(owner);
  return type->is_modelled ? Value() : in.evaluator.find_in_class(type, node.name).value_or(Value());
}

}  // namespace shapeproof::python
