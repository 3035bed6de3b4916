#include "effects.h"

#include <unordered_set>

#include "../context/evaluator.h"
#include "../context/gaps.h"
#include "../context/variables.h"
#include "../imports/effect_table.h"
#include "../imports/import_statements.h"
#include "../imports/lazy_imports.h"
#include "../imports/modules.h"
#include "../imports/real_api.h"
#include "../imports/sources.h"
#include "callees.h"
#include "reach.h"
#include "unseen_exits.h"
#include "unseen_raises.h"
#include "unseen_stores.h"

namespace shapeproof::python {
namespace {

bool has_state(const Object& object, const Types& types) {
  if (object.kind == Kind::Sequence) return !object.type->derives_from(types.tuple);
  // The models' objects that never change say so, which spares the dtypes and devices that everything shares.
  if (object.kind == Kind::Instance) return !object.type->attributes.find("_is_frozen"_n);
  return object.kind == Kind::Dict || object.kind == Kind::Iterator || object.kind == Kind::Tensor;
}

bool calls_loader(Context& in, const Scope* scope, const Node& node) {
  const auto does = [&](const Node& part) { return calls_loader(in, scope, part); };
  return (node.kind == Syntax::Call && effect_of_callee(in, scope, node[0]) == Effect::Imports) ||
         (node.code && does(node.code->body)) || std::ranges::any_of(node.kids, does);
}

std::vector<Value> values_in(const Arguments& arguments) {
  std::vector<Value> values = arguments.positional;
  for (const auto& [name, value] : arguments.keywords) values.push_back(value);
  return values;
}

/// Whether a callee that gets it would run some of the program. A logger only looks at a layer.
bool is_callback(Context& in, Value value) {
  if (const auto* method = value.as<Method>()) return is_users(method->function);
  if (!value.as<Object>()) return is_users(value) || value.as<Iterator>();
  const auto has = [&](Name name) { return in.evaluator.find_in_class(value.object()->type, name).has_value(); };
  return has("__call__"_n) && !has("_nn_kinds"_n) && !has("_real_name"_n);
}

/// Whether it has an import statement for a module of the project that has not run.
bool has_unrun_import(Context& in, const Node& node) {
  if (node.kind != Syntax::Import && node.kind != Syntax::ImportFrom)
    return std::ranges::any_of(node.kids, [&](const Node& kid) { return has_unrun_import(in, kid); });
  const auto is_unrun = [&](const std::string& module) {
    return !in.modules.contains(module) && in.sources.is_projects(module) && in.sources.exists(module) &&
           !in.sources.is_private_version(module);
  };
  const std::string name = module_named(in, node);
  return is_unrun(name) ||
         std::ranges::any_of(node.kids, [&](const Node& alias) { return is_unrun(name + "." + alias.text); });
}

/// A class may be a table of settings, and what is set on it would go unnoticed.
void distrust_if_class_escapes(Context& in, const std::vector<Value>& given, const Unknown* cause) {
  const auto is_own_class = [](const Value& value) { return value.as<Class>() && !value.as<Class>()->is_modelled; };
  if (in.gaps.is_excused_by_import(cause) && std::ranges::any_of(given, is_own_class)) in.gaps.report(cause);
}

}  // namespace

void Effects::lose(std::vector<Value> roots, const Unknown* cause, bool spares_tensors) {
  UnseenStores stores(in_, cause);
  lose(std::move(roots), cause, spares_tensors, stores);
}

void Effects::lose(std::vector<Value> roots, const Unknown* cause, bool spares_tensors, UnseenStores& stores) {
  std::unordered_set<const Object*> seen;
  while (!roots.empty()) {
    const Value value = roots.back();
    roots.pop_back();
    in_.budget.spend(1);
    const Object* object = value.object();
    if (!object || !seen.insert(object).second) continue;
    if (!(value.as<Sequence>() || value.as<Object>()) || !object->type->attributes.find("_shields_items"_n))
      for_each_reference(in_, *object, [&](Value inner) { roots.push_back(inner); });
    // A write to an array that is lost would no longer show the tensor that it changes.
    if (value.as<Object>() && object->type->attributes.find("_shares_memory"_n)) spares_tensors = false;
    if (!object->lost && has_state(*object, in_.types()) && !(spares_tensors && value.as<Tensor>())) {
      in_.heap.set(*object, &Object::lost, cause);
      if (object->has_twins) in_.heap.lose_twins(*object);
      if (const auto* tensor = value.as<Tensor>(); tensor && tensor->id != ir::kAbsent)
        lost_tensors_.push_back(tensor->id);
    }
    if (const auto* function = value.as<Function>(); function && !function->module->source->is_hidden()) {
      stores.forget_in(*function);
      if (!function->module->source->is_installed && calls_loader(in_, function->closure, function->code->body))
        std::ranges::copy(in_.modules.expose_to_import(cause), std::back_inserter(roots));
    }
    stores.note_reached(*object);
  }
  stores.forget_on_reached();
}

std::optional<Value> Effects::stand_in(const Unknown& callee, const Arguments& arguments) {
  const Row* row = in_.effect_table.row_for(callee.held_as);
  if (!row || row->effect != Effect::Returns) return std::nullopt;
  // A row that names no parameters does not say what becomes of the code that the call is handed.
  const auto is_code = [&](Value value) { return is_callback(in_, value); };
  if (row->parameters.empty() && std::ranges::any_of(values_in(arguments), is_code)) return std::nullopt;
  if (!row->name.starts_with("torch.")) note_event("files are written");
  return in_.effect_table.stand_in(callee.held_as);
}

Value Effects::call_unknown(const Unknown* callee, const Arguments& arguments) {
  const Value result = in_.gaps.use(callee);
  if (const Value* owner = callee->attributes.find("__self__"_n)) lose({*owner}, result.unknown());
  std::vector<Value> reached = values_in(arguments);
  distrust_if_class_escapes(in_, reached, result.unknown());
  const auto may_run_code = [&](const Value& value) {
    return value.as<Function>() || value.as<Method>() || !in_.heap.class_of(value)->is_modelled ||
           (value.as<Object>() && has_state(*value.object(), in_.types()));
  };
  const bool has_out =
      std::ranges::find(arguments.keywords, "out"_n, &std::pair<Name, Value>::first) != arguments.keywords.end();
  if (in_.effect_table.effect_of(callee->held_as) != Effect::Computes || has_out ||
      std::ranges::any_of(reached, may_run_code))
    lose(std::move(reached), result.unknown());
  return result;
}

void Effects::abandon_call(const Function& model, const Arguments& arguments, const Unknown* cause) {
  for (const auto& [name, value] : arguments.keywords) {
    if (name == "out"_n) lose({value}, cause);
  }
  std::vector<Value> reached = values_in(arguments);
  const Effect effect = in_.effect_table.effect_of(qualified_name(model));
  const bool spares_tensors = (effect == Effect::Computes || effect == Effect::Returns) &&
                              std::ranges::none_of(reached, [&](Value value) { return is_callback(in_, value); });
  reached.emplace_back(&model);
  lose(std::move(reached), cause, spares_tensors);
}

void Effects::forget_if_imports(const Node& call, const Unknown* cause) {
  if (!in_.frame().module->source->is_installed && effect_of_callee(in_, in_.frame().scope, call[0]) == Effect::Imports)
    lose(in_.modules.expose_to_import(cause), cause);
}

void Effects::abandon(const Node& statement, const Unknown* cause) {
  in_.budget.spend(kStepsPerDetour);
  stop_if_may_exit(in_, statement, cause);
  if (in_.gaps.is_excused_by_import(cause) && may_raise(in_, statement)) in_.gaps.report(cause);
  std::vector<Value> reached;
  for_each_variable(in_, in_.frame().scope, statement, [&](Value value) { reached.push_back(value); });
  for (Value& value : reached) value = in_.lazy_imports.resolved(value);
  for_each_mentioned_name(statement, [&](Name name) {
    if (name == "super"_n) reached.push_back(in_.frame().self);
  });
  distrust_if_class_escapes(in_, reached, cause);
  if (!in_.frame().module->source->is_installed &&
      (calls_loader(in_, in_.frame().scope, statement) || has_unrun_import(in_, statement)))
    lose(in_.modules.expose_to_import(cause), cause);
  UnseenStores stores(in_, cause);
  stores.forget_in(statement);
  lose(std::move(reached), cause, false, stores);
  for_each_bound_name(statement, [&](Name name) { set_variable(in_, name, cause); });
}

/// After a statement that was not wholly followed: through these, it may have set any variable of its module.
void Effects::forget_globals_if_exposed(const Node& statement) {
  bool is_exposed = false;
  bool names_module = false;
  bool has_sys = false;
  for_each_mentioned_name(statement, [&](Name name) {
    is_exposed |= name == "globals"_n || name == "exec"_n ||
                  (in_.frame().scope == in_.frame().module && (name == "vars"_n || name == "locals"_n));
    names_module |= name == "__name__"_n;
    has_sys |= name == "sys"_n;
  });
  if (is_exposed) in_.real_api.note_unseen_code();
  if (!is_exposed && !(names_module && has_sys)) return;
  const Module& module = *in_.frame().module;
  for (const auto& [name, value] : std::vector(module.attributes.entries())) {
    const bool is_code = value.as<Function>() || value.as<Class>() || value.as<Module>() || value.as<LazyImport>();
    if (!is_code && !name.is_dunder()) in_.heap.store(module, name, in_.gaps.last_doubt());
  }
  in_.heap.store(module, "*"_n, in_.gaps.last_doubt());
}

}  // namespace shapeproof::python
