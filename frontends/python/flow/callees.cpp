#include "callees.h"

#include "../context/evaluator.h"
#include "../imports/effect_table.h"
#include "reach.h"

namespace shapeproof::python {
namespace {

/// It starts with `?` where the value of its first part does not show.
std::string dotted_name(Context& in, const Scope* scope, const Node& node) {
  Value value = peek(in, scope, node);
  if (const auto* method = value.as<Method>()) value = method->function;
  if (const auto* function = value.as<Function>()) return qualified_name(*function).text();
  if (const auto* module = value.as<Module>()) return module->name;
  if (node.kind == Syntax::Attribute) {
    const auto* owner = peek(in, scope, node[0]).as<Object>();
    const std::optional<Value> method = owner ? in.evaluator.find_in_class(owner->type, node.name) : std::nullopt;
    if (method && method->as<Function>()) return qualified_name(*method->as<Function>()).text();
    return dotted_name(in, scope, node[0]) + "." + node.name.text();
  }
  if (value.as<Unknown>() && !value.object()->held_as.is_empty()) return value.object()->held_as.text();
  return node.kind == Syntax::Name ? "?." + node.name.text() : "?";
}

}  // namespace

Name qualified_name(const Function& model) {
  const Value* given = model.attributes.find("__name__"_n);
  return Name(model.module->name + "." +
              (given && given->as<Str>() ? given->as<Str>()->text.bytes : model.code->name.text()));
}

Effect effect_of_callee(Context& in, const Scope* scope, const Node& callee) {
  const auto* function = peek(in, scope, callee).as<Function>();
  if (function && !function->module->source->is_embedded) return Effect::Anything;
  return in.effect_table.effect_of(Name(dotted_name(in, scope, callee)));
}

}  // namespace shapeproof::python
