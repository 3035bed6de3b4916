#include "interpreter.h"

namespace shapeproof::python {
namespace {

using ParameterKind = Parameter::Kind;

constexpr size_t kUsualLocals = 8;

bool changes_tensors(Function& definition) {
  const Value* given = definition.attributes.find("__name__"_n);
  const std::string& function = given && given->as<Str>() ? given->as<Str>()->text.bytes : definition.code->name.text();
  return function.starts_with("__") ? function.starts_with("__i") || function == "__setitem__"
                                    : function.ends_with('_');
}

}  // namespace

Function* Interpreter::make_function(const Node& definition) {
  auto* function = make<Function>(types_.function);
  function->code = definition.code.get();
  function->module = frame_->module;
  function->closure = frame_->scope;
  if (definition.kind != Syntax::Function) return function;
  for (const Node& part : definition.kids)
    part.kind == Syntax::Annotation ? check_annotation(part) : function->defaults.push_back(evaluate(part));
  return function;
}

void Interpreter::refuse_arguments(const Function& function, const std::string& complaint) {
  const std::string message = function.code->name.text() + "() " + complaint;
  if (function.module->source->is_library) give_up("our model of " + message);
  // A module only hands on what the user gave it.
  const Code* caller = frame_->scope->code;
  if (caller && caller->name == "__call__"_n) raise(call(builtin("TypeError"_n), {make_str(message)}));
  fail("TypeError", message);
}

void Interpreter::bind_arguments(const Function& function, Arguments& arguments, Scope& scope) {
  const auto complain = [&](const std::string& complaint) { refuse_arguments(function, complaint); };
  auto positional = arguments.positional.begin();
  auto fallback = function.defaults.begin();
  auto keywords = arguments.keywords;
  for (const Parameter& parameter : function.code->parameters) {
    std::optional<Value> value;
    if (parameter.kind == ParameterKind::Rest) {
      value = make_sequence(types_.tuple,
                            {std::exchange(positional, arguments.positional.end()), arguments.positional.end()});
    } else if (parameter.kind == ParameterKind::Keywords) {
      auto* rest = make<Dict>(types_.dict);
      for (const auto& [name, given] : keywords) insert(*rest, make_str(name.text()), given);
      if (rest->entries.size() < std::exchange(keywords, {}).size()) complain("got a keyword argument twice");
      value = rest;
    } else {
      if (parameter.kind != ParameterKind::KeywordOnly && positional != arguments.positional.end())
        value = *positional++;
      const auto named = std::ranges::find(keywords, parameter.name, &std::pair<Name, Value>::first);
      if (named != keywords.end() && parameter.kind != ParameterKind::PositionalOnly) {
        if (value) complain("got two values for '" + parameter.name.text() + "'");
        value = named->second;
        keywords.erase(named);
      }
    }
    if (!value && !parameter.has_default) complain("is missing the argument '" + parameter.name.text() + "'");
    scope.attributes.set(parameter.name, value ? *value : *fallback);
    if (parameter.has_default) ++fallback;
  }
  if (positional != arguments.positional.end())
    complain("takes fewer than " + std::to_string(arguments.size()) + " positional arguments");
  if (!keywords.empty()) complain("takes no argument '" + keywords[0].first.text() + "'");
}

Value Interpreter::run_function(Function& function, Arguments& arguments, Sequence* collected, bool* has_started) {
  const Code& code = *function.code;
  const bool is_generator = code.is_generator && !collected;
  Scope local;
  Scope* scope = code.has_inner_code || is_generator ? make<Scope>(nullptr) : &local;
  scope->code = &code;
  scope->outer = function.closure;
  scope->attributes.reserve(std::min(code.locals.size(), kUsualLocals));
  bind_arguments(function, arguments, *scope);
  if (has_started) *has_started = true;
  if (is_generator) return start_generator(function, scope);

  Frame frame{function.module, scope};
  frame.collected = collected;
  if (!scope->attributes.entries().empty()) frame.self = scope->attributes.entries()[0].second;
  const Entered entered(*this, frame);
  run(code.body);
  return frame.result;
}

Value Interpreter::call_function(Function& function, Arguments& arguments) {
  const bool is_library = function.module->source->is_library;
  if (is_library && frame_->is_library()) return run_function(function, arguments);
  Value result;
  bool has_started = false;
  Unknown* cause = follow([&] { result = run_function(function, arguments, nullptr, &has_started); });
  if (!cause) return result;
  // Nothing has forgotten what the body would have done, such as setting an object's attributes.
  if (!is_library && !has_started) throw Unfollowed{cause};
  // The user's statements have each forgotten what they touch. The library gives up as a whole.
  if (is_library) {
    for (const auto& [name, value] : arguments.keywords) {
      if (name == "out"_n) lose({value}, cause);
      arguments.positional.push_back(value);
    }
    arguments.positional.emplace_back(&function);
    lose(std::move(arguments.positional), cause, !changes_tensors(function));
  }
  return cause;
}

Value Interpreter::call_native(const Primitive& primitive, const Arguments& arguments) {
  const bool takes_keywords = (primitive.flags & Primitive::kTakesKeywords) != 0;
  if (arguments.size() < primitive.least_arguments || (!arguments.keywords.empty() && !takes_keywords))
    give_up("our model of " + std::string(primitive.name) + "() does not take these arguments");
  for (const Value& argument : arguments.positional) {
    if (argument.unknown() && (primitive.flags & Primitive::kTakesUnknown) == 0) return use(argument.unknown());
  }
  return primitive.run(*this, arguments);
}

Value Interpreter::call(Value callee, Arguments arguments) {
  if (Unknown* unknown = callee.unknown()) return call_unknown(unknown, arguments);
  if (auto* function = callee.as<Function>()) return call_function(*function, arguments);
  if (const auto* native = callee.as<Native>()) return call_native(*native->primitive, arguments);
  if (auto* type = callee.as<Class>(); type && type->type == types_.type)
    return instantiate(type, std::move(arguments));
  if (const auto* method = callee.as<Method>()) {
    arguments.positional.insert(arguments.positional.begin(), method->self);
    return call(method->function, std::move(arguments));
  }
  const std::optional<Value> special = find_in_class(class_of(callee), "__call__"_n);
  if (!special) refuse(callee, "is not callable");
  // `__call__` may be another callable object, without end.
  check_stack();
  return call(bind(*special, &callee, class_of(callee)), std::move(arguments));
}

Value Interpreter::call_for_user(Value callee, Arguments arguments) {
  Frame* user = frame_;
  while (user->is_library()) user = user->caller;
  const Deferred restore([this, user, library = frame_, outer = std::exchange(user->control, control())] {
    frame_ = library;
    user->control = outer;
  });
  frame_ = user;
  check_keywords(callee, arguments);
  return call(callee, std::move(arguments));
}

std::optional<Value> Interpreter::call_special(Value self, Name name, std::initializer_list<Value> arguments) {
  const std::optional<Value> method = find_in_class(class_of(self), name);
  if (!method || method->is_none()) return std::nullopt;
  if (!method->as<Function>()) return call(bind(*method, &self, class_of(self)), arguments);
  Arguments all;
  all.positional.reserve(arguments.size() + 1);
  all.positional.push_back(self);
  all.positional.insert(all.positional.end(), arguments);
  return call(*method, std::move(all));
}

}  // namespace shapeproof::python
