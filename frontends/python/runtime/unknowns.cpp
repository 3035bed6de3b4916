// Going on after code that cannot be followed, by forgetting whatever it could have changed.
#include <fmt/format.h>

#include <unordered_set>

#include "catalogue.h"
#include "interpreter.h"
#include "quota.h"
#include "shapeproof/ir/history.h"

namespace shapeproof::python {
namespace {

bool is_of_library(const Object& object) {
  if (object.kind == Kind::Class) return static_cast<const Class&>(object).is_library;
  return object.kind == Kind::Module && static_cast<const Module&>(object).source->is_library;
}

bool has_state(const Object& object, const Types& types) {
  if (object.kind == Kind::Sequence) return !object.type->derives_from(types.tuple);
  // Library objects that never change say so, which spares the dtypes and devices that everything shares.
  if (object.kind == Kind::Instance) return !object.type->attributes.find("_is_frozen"_n);
  return object.kind == Kind::Dict || object.kind == Kind::Iterator || object.kind == Kind::Tensor;
}

bool calls_loader(const Node& node) {
  return (node.kind == Syntax::Call && is_loader_name(node[0].name)) || (node.code && calls_loader(node.code->body)) ||
         std::ranges::any_of(node.kids, calls_loader);
}

std::string identity_of(Expr size) { return fmt::format("{}{:+},", fmt::ptr(size.node()), size.offset()); }

std::string identity_of(const ir::Tensor& tensor) {
  std::string text =
      fmt::format("{} {} {}:", static_cast<int>(tensor.type), static_cast<int>(tensor.source), tensor.may_be_strided);
  for (const Expr size : tensor.dims) text += identity_of(size);
  std::vector<ir::Scalar> values = tensor.contents.elements;
  if (tensor.contents.formula) values.push_back(*tensor.contents.formula);
  if (const auto& bounds = tensor.contents.bounds)
    values.insert(values.end(), {bounds->lo, bounds->hi, Expr(bounds->attained)});
  for (const ir::Scalar& value : values)
    text += std::holds_alternative<Expr>(value) ? "=" + identity_of(std::get<Expr>(value)) : "f";
  return text;
}

}  // namespace

Unknown* Interpreter::make_unknown(std::string reason, ir::Problem problem) {
  auto* unknown = make<Unknown>(types_.object);
  unknown->reason = std::move(reason);
  unknown->problem = problem;
  return unknown;
}

Unknown* Interpreter::make_unknown_float() {
  Unknown* unknown = make_unknown("it depends on a float that is not followed", ir::Problem::DataDependent);
  unknown->is_float = true;
  return unknown;
}

void Interpreter::doubt(Unknown* cause) {
  ++doubts_;
  last_doubt_ = cause;
}

void Interpreter::guess(std::string doubt) {
  guess_ = {make_unknown(std::move(doubt)), builder_.program().operations.size()};
}

/// We take it that importing an installed library works. A module of the project may use what is harmless, until it
/// gets to run tensor code or to see the sizes.
bool Interpreter::is_import_trusted(const Unknown* unknown) const {
  const Module* module = importing_.subject;
  return module && (module->source->is_installed || (unknown->is_harmless && !module->sees_sizes &&
                                                     builder_.program().operations.size() == importing_.operators));
}

void Interpreter::report_gap(Unknown* unknown) {
  if (std::exchange(unknown->is_reported, true)) return;
  spend(kStepsPerDetour);
  mark("python");
  const size_t count = builder_.program().gaps.size();
  builder_.unsure_if(true, unknown->problem, {"{}", {unknown->reason}});
  if (builder_.program().gaps.size() > count) builder_.program().gaps.back().causes = unknown->tags;
}

Value Interpreter::use(Unknown* unknown) {
  if (unknown->is_unreadable) raise(call(builtin("ValueError"_n), {make_str(unknown->reason)}), unknown->tags);
  doubt(unknown);
  // It now stands for what comes of it too.
  real_paths_.erase(unknown);
  if (!is_import_trusted(unknown)) {
    report_gap(unknown);
  } else if (!importing_.subject->source->is_installed) {
    builder_.program().assumptions.push_back("the calls that " + importing_.subject->name +
                                             " makes to other packages on import return");
  }
  if (!unknown->is_pure && !unknown->is_float) return unknown;
  // What comes of it may be anything.
  Unknown* result = make_unknown(unknown->reason, unknown->problem);
  result->is_reported = unknown->is_reported;
  result->is_harmless = unknown->is_harmless;
  return result;
}

/// A class may be a table of settings, and what is set on it would go unnoticed.
void Interpreter::distrust_if_class_escapes(const std::vector<Value>& given, Unknown* cause) {
  const auto is_own_class = [](const Value& value) { return value.as<Class>() && !value.as<Class>()->is_library; };
  if (is_import_trusted(cause) && !importing_.subject->source->is_installed && std::ranges::any_of(given, is_own_class))
    report_gap(cause);
}

/// After a statement that was not wholly followed: through these, it may have set any variable of its module.
void Interpreter::forget_globals_if_exposed(const Node& statement) {
  bool is_exposed = false;
  bool names_module = false;
  bool has_sys = false;
  for_each_mentioned_name(statement, [&](Name name) {
    is_exposed |= name == "globals"_n || name == "exec"_n ||
                  (frame_->scope == frame_->module && (name == "vars"_n || name == "locals"_n));
    names_module |= name == "__name__"_n;
    has_sys |= name == "sys"_n;
  });
  has_unseen_code_ |= is_exposed;
  if (!is_exposed && !(names_module && has_sys)) return;
  Namespace& variables = frame_->module->attributes;
  for (const auto& [name, value] : std::vector(variables.entries())) {
    const bool is_code = value.as<Function>() || value.as<Class>() || value.as<Module>() || value.as<LazyImport>();
    if (!is_code && !name.is_dunder()) variables.set(name, last_doubt_);
  }
  variables.set("*"_n, last_doubt_);
}

void Interpreter::give_up(Unknown* cause) {
  spend(kStepsPerDetour);
  throw Unfollowed{use(cause).unknown()};
}

Value Interpreter::known(Value value) {
  if (Unknown* unknown = value.unknown()) give_up(unknown);
  return value;
}

Value Interpreter::call_unknown(Unknown* callee, const Arguments& arguments) {
  const Value result = use(callee);
  if (const Value* owner = callee->attributes.find("__self__"_n)) lose({*owner}, result.unknown());
  std::vector<Value> reached = arguments.positional;
  for (const auto& [name, value] : arguments.keywords) reached.push_back(value);
  distrust_if_class_escapes(reached, result.unknown());
  const auto may_run_code = [&](const Value& value) {
    return value.as<Function>() || value.as<Method>() || !class_of(value)->is_library ||
           (value.as<Object>() && has_state(*value.object(), types_));
  };
  const bool has_out =
      std::ranges::find(arguments.keywords, "out"_n, &std::pair<Name, Value>::first) != arguments.keywords.end();
  if (!callee->is_pure || has_out || std::ranges::any_of(reached, may_run_code))
    lose(std::move(reached), result.unknown());
  return result;
}

void Interpreter::for_each_variable(Scope* scope, const Node& code, const std::function<void(Value)>& visit) {
  for_each_mentioned_name(code, [&](Name name) {
    spend(1);
    if (const Value* value = find_variable(scope, name)) visit(*value);
  });
}

void Interpreter::for_each_reference(Object& object, const std::function<void(Value)>& visit) {
  if (is_of_library(object)) return;
  for (const auto& [name, value] : object.attributes.entries()) visit(value);
  if (object.type) visit(object.type);
  const Value self(&object);
  if (const auto* sequence = self.as<Sequence>()) std::ranges::for_each(sequence->items, visit);
  if (const auto* iterator = self.as<Iterator>()) std::ranges::for_each(iterator->holds, visit);
  if (const auto* type = self.as<Class>()) std::ranges::for_each(type->mro, visit);
  if (const auto* lazy = self.as<LazyImport>(); lazy && lazy->value) visit(*lazy->value);
  if (const auto* parent = self.as<Super>()) visit(parent->self);
  if (const auto* method = self.as<Method>()) std::ranges::for_each(std::array{method->function, method->self}, visit);
  if (const auto* dict = self.as<Dict>()) {
    for (const auto& [key, value] : dict->entries) std::ranges::for_each(std::array{key, value}, visit);
  }
  if (const auto* function = self.as<Function>()) {
    if (!function->module->source->is_library) {
      std::ranges::for_each(function->defaults, visit);
      return for_each_variable(function->closure, function->code->body, visit);
    }
    for (Scope* scope = function->closure; scope->code && !scope->is_class_body; scope = scope->outer) visit(scope);
  }
}

void Interpreter::lose(std::vector<Value> roots, Unknown* cause, bool spares_tensors) {
  std::unordered_set<Object*> seen;
  while (!roots.empty()) {
    const Value value = roots.back();
    roots.pop_back();
    spend(1);
    Object* object = value.object();
    if (!object || !seen.insert(object).second) continue;
    for_each_reference(*object, [&](Value inner) { roots.push_back(inner); });
    // A write to an array that is lost would no longer show the tensor that it changes.
    if (value.as<Object>() && object->type->attributes.find("_shares_memory"_n)) spares_tensors = false;
    if (!object->lost && has_state(*object, types_) && !(spares_tensors && value.as<Tensor>())) {
      object->lost = cause;
      if (const auto* tensor = value.as<Tensor>(); tensor && tensor->id != ir::kAbsent)
        lost_tensors_.push_back(tensor->id);
    }
    if (const auto* function = value.as<Function>(); function && !function->module->source->is_library) {
      forget_stores(*function, cause);
      if (!function->module->source->is_installed && calls_loader(function->code->body))
        std::ranges::copy(expose_to_import(cause), std::back_inserter(roots));
    }
  }
}

void Interpreter::forget_stores(const Function& function, Unknown* cause) {
  forget_stores(function.closure, function.code->body, cause);
  Scope inside;
  inside.code = function.code;
  inside.outer = function.closure;
  for (const std::vector<Name>* names : {&function.code->globals, &function.code->nonlocals}) {
    for (const Name name : *names) scope_for(&inside, name)->attributes.set(name, cause);
  }
}

void Interpreter::abandon(const Node& statement, Unknown* cause) {
  spend(kStepsPerDetour);
  stop_if_may_exit(statement, cause);
  if (is_import_trusted(cause) && !importing_.subject->source->is_installed && may_raise(statement)) report_gap(cause);
  std::vector<Value> reached;
  for_each_variable(frame_->scope, statement, [&](Value value) { reached.push_back(value); });
  for (Value& value : reached) value = resolved(value);
  for_each_mentioned_name(statement, [&](Name name) {
    if (name == "super"_n) reached.push_back(frame_->self);
  });
  distrust_if_class_escapes(reached, cause);
  if (!frame_->module->source->is_installed && (calls_loader(statement) || has_unrun_import(statement)))
    lose(expose_to_import(cause), cause);
  lose(std::move(reached), cause);
  forget_stores(frame_->scope, statement, cause);
  for_each_bound_name(statement, [&](Name name) { scope_for(frame_->scope, name)->attributes.set(name, cause); });
}

/// Classes and modules are never lost as a whole, so what the statement assigns on them is forgotten by name.
void Interpreter::forget_stores(Scope* scope, const Node& statement, Unknown* cause) {
  const auto owner_named = [&](const Node& node) {
    const Value* variable = node.kind == Syntax::Name ? find_variable(scope, node.name) : nullptr;
    const Value owner = variable ? resolved(*variable) : Value();
    return owner.as<Class>() || owner.as<Module>() ? owner.object() : nullptr;
  };
  const bool is_setattr =
      statement.kind == Syntax::Call && statement.kids.size() > 1 && statement[0].name == "setattr"_n;
  if (Object* owner = is_setattr ? owner_named(statement[1]) : nullptr) owner->lost = cause;
  const bool imports = statement.kind == Syntax::Import || statement.kind == Syntax::ImportFrom;
  has_unseen_code_ |= is_setattr || (imports && !catalogue::is_standard(statement.text));
  may_have_new_path_ |= statement.kind == Syntax::Attribute &&
                        (statement.name == "path"_n || statement.name == "modules"_n) && statement[0].name == "sys"_n;
  if (statement.kind == Syntax::ImportFrom && statement.kids.empty()) frame_->module->attributes.set("*"_n, cause);
  for (const Node& kid : statement.kids) {
    const bool is_target =
        (statement.kind == Syntax::Assign || statement.kind == Syntax::Augment) && &kid != &statement.kids.back();
    if (is_target && kid.kind == Syntax::Attribute) stored_names_.insert(kid.name);
    if (Object* owner = is_target && kid.kind == Syntax::Attribute ? owner_named(kid[0]) : nullptr)
      owner->attributes.set(kid.name, cause);
    forget_stores(scope, kid, cause);
  }
}

/// Equal for two states that no run of `body` can tell apart.
std::string Interpreter::fingerprint(const Node& body) {
  std::deque<Value> pending{frame_->self};
  const auto add = [&](Value value) { pending.push_back(value); };
  for_each_variable(frame_->scope, body, add);
  std::unordered_map<Object*, size_t> numbers;
  std::string text;
  for (; !pending.empty(); pending.pop_front()) {
    spend(1);
    const Value value = pending.front();
    if (value.unknown()) {
      text += value.unknown()->is_float ? "~" : "?";
    } else if (const std::optional<Expr> whole = value.whole()) {
      text += identity_of(*whole);
    } else if (const Float* real = value.real()) {
      text += fmt::format("{}{}f", real->constant, fmt::ptr(real->formula));
    } else if (value.is_none()) {
      text += "N";
    } else if (const auto [entry, is_new] = numbers.emplace(value.object(), numbers.size()); !is_new) {
      text += fmt::format("#{},", entry->second);
    } else {
      const size_t count = pending.size();
      for_each_reference(*value.object(), add);
      text += fmt::format("<{} {} {}>", fmt::ptr(value.object()->type), pending.size() - count, own_state(value));
    }
  }
  return text;
}

/// What an object holds apart from other values.
std::string Interpreter::own_state(Value value) {
  if (is_of_library(*value.object())) return fmt::format("{}", fmt::ptr(value.object()));
  std::string text;
  for (const auto& [name, member] : value.object()->attributes.entries()) text += name.text() + ",";
  if (const auto* str = value.as<Str>()) {
    text += str->text.bytes;
    for (const Text::Hole& hole : str->text.holes) text += identity_of(hole.value);
  }
  if (const auto* sequence = value.as<Sequence>()) {
    for (const Expr count : sequence->repeats) text += identity_of(count);
  }
  if (const auto* iterator = value.as<Iterator>()) text += fmt::format("{} {}", fmt::ptr(iterator), iterator->progress);
  if (const auto* function = value.as<Function>()) text += fmt::format("{}", fmt::ptr(function->code));
  if (const auto* native = value.as<Native>()) text += native->primitive->name;
  if (const auto* tensor = value.as<Tensor>(); tensor && tensor->id != ir::kAbsent)
    text += identity_of(std::get<ir::Tensor>(builder_.value(tensor->id))) + ir::history_key(builder_, tensor->id);
  return text;
}

}  // namespace shapeproof::python
