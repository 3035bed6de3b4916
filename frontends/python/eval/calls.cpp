#include "calls.h"

#include "../context/exceptions.h"
#include "../context/gaps.h"
#include "../flow/choices.h"
#include "../flow/effects.h"
#include "../flow/generators.h"
#include "../flow/junction.h"
#include "../imports/real_api.h"
#include "annotations.h"
#include "attributes.h"
#include "classes.h"
#include "containers.h"
#include "expressions.h"
#include "statements.h"

namespace shapeproof::python {
namespace {

using ParameterKind = Parameter::Kind;

constexpr size_t kUsualLocals = 8;

/// The functions of `builtins`, and the methods of its containers, take all that Python's do. A subclass may take more.
bool is_faithful_builtin(Context& in, const Function& function, Value self) {
  if (std::isalpha(static_cast<unsigned char>(function.code->name.text()[0])) == 0) return false;
  if (function.module == in.stack.builtins()) return function.closure == function.module;
  return function.module->name.starts_with("_builtin_types.") && (self.as<Sequence>() || self.as<Dict>()) &&
         self.object()->type->is_builtin;
}

/// `may_be_taken` if another release of PyTorch may have a parameter for it.
void refuse_arguments(Context& in, const Function& function, Value self, const std::string& complaint,
                      bool may_be_taken) {
  const bool is_modelled = function.module->source->is_modelled;
  const bool names_class = is_modelled && function.code->name == "__init__"_n;
  const std::string& name = names_class ? in.heap.class_of(self)->name : function.code->name.text();
  const std::string message = name + "() " + complaint;
  if (is_faithful_builtin(in, function, self)) in.exceptions.fail("TypeError", message);
  if (!has_real_signature(function)) {
    // A model's helpers and lambdas mean nothing to the user.
    const bool is_public = !in.frame().is_modelled() && std::isalpha(static_cast<unsigned char>(name[0])) != 0;
    in.gaps.give_up((is_public || names_class ? name + "()" : "this call") + " is not modelled with these arguments");
  }
  if (is_modelled && may_be_taken && !in.real_api.has_all_parameters(function, self))
    in.gaps.give_up(message + " in PyTorch 2.10, though it may in another release");
  // A module only hands on what the user gave it.
  const Code* caller = in.frame().scope->code;
  if (caller && caller->name == "__call__"_n)
    in.exceptions.raise(in.exceptions.make("TypeError"_n, in.heap.make_str(message)));
  in.exceptions.fail("TypeError", message);
}

void bind_arguments(Context& in, const Function& function, Arguments& arguments, const Scope& scope) {
  const auto complain = [&](const std::string& complaint, bool may_be_taken = false) {
    refuse_arguments(in, function, arguments.size() > 0 ? arguments[0] : Value(), complaint, may_be_taken);
  };
  auto positional = arguments.positional.begin();
  auto fallback = function.defaults.begin();
  auto keywords = arguments.keywords;
  for (const Parameter& parameter : function.code->parameters) {
    std::optional<Value> value;
    if (parameter.kind == ParameterKind::Rest) {
      value = in.heap.make_sequence(
          in.types().tuple, {std::exchange(positional, arguments.positional.end()), arguments.positional.end()});
    } else if (parameter.kind == ParameterKind::Keywords) {
      const auto* rest = in.heap.make<Dict>(in.types().dict);
      for (const auto& [name, given] : keywords) insert(in, *rest, in.heap.make_str(name.text()), given);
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
    in.heap.store(scope, parameter.name, value ? *value : *fallback);
    if (parameter.has_default) ++fallback;
  }
  if (positional != arguments.positional.end())
    complain("takes fewer than " + std::to_string(arguments.size()) + " positional arguments", true);
  if (!keywords.empty()) complain("takes no argument '" + keywords[0].first.text() + "'", true);
}

Value call_function(Context& in, const Function& function, Arguments& arguments) {
  const bool is_hidden = function.module->source->is_hidden();
  if (is_hidden && in.frame().is_hidden()) return run_function(in, function, arguments);
  Value result;
  bool has_started = false;
  const Unknown* cause = in.gaps.follow([&] { result = run_function(in, function, arguments, nullptr, &has_started); });
  if (!cause) return result;
  // Nothing has forgotten what the body would have done, such as setting an object's attributes.
  if (!is_hidden && !has_started) throw Unfollowed{cause};
  // The user's statements have each forgotten what they touch. A model gives up as a whole.
  if (is_hidden) in.effects.abandon_call(function, arguments, cause);
  return cause;
}

Value call_native(Context& in, const Primitive& primitive, const Arguments& arguments) {
  const bool takes_keywords = (primitive.flags & Primitive::kTakesKeywords) != 0;
  if (arguments.size() < primitive.least_arguments || (!arguments.keywords.empty() && !takes_keywords))
    in.gaps.give_up("this call is not modelled with these arguments");
  for (const Value& argument : arguments.positional) {
    if (argument.unknown() && (primitive.flags & Primitive::kTakesUnknown) == 0) return in.gaps.use(argument.unknown());
  }
  return retrying(in, [&] { return primitive.run(in, arguments); });
}

/// The first argument that is one of a few values. The models do not expect one.
Value* choice_in(Arguments& arguments) {
  for (Value& value : arguments.positional) {
    if (as_choice(value)) return &value;
  }
  for (auto& [name, value] : arguments.keywords) {
    if (as_choice(value)) return &value;
  }
  return nullptr;
}

Value call_each_way(Context& in, Value callee, Arguments& arguments, Value& argument) {
  return for_each_way(in, narrowed(in, argument), [&](Value one) {
    argument = one.as<Unknown>() && as_choice(one) ? in.gaps.use(in.heap.make_unknown(one.unknown()->reason)) : one;
    return call(in, callee, arguments);
  });
}

}  // namespace

const Function* make_function(Context& in, const Node& definition) {
  std::vector<Value> defaults;
  Namespace annotations;
  if (definition.kind == Syntax::Function) {
    for (const Node& part : definition.kids)
      part.kind == Syntax::Annotation ? annotations.set(part.name, evaluate_annotation(in, part))
                                      : defaults.push_back(evaluate(in, part));
  }
  return in.heap.make<Function>(in.types().function, [&](Function& function) {
    function.code = definition.code.get();
    function.module = in.frame().module;
    function.closure = in.frame().scope;
    function.defaults = std::move(defaults);
    function.annotations = std::move(annotations);
  });
}

Value run_function(Context& in, const Function& function, Arguments& arguments, const Sequence* collected,
                   bool* has_started) {
  const Code& code = *function.code;
  const bool is_generator = code.is_generator && !collected;
  const auto initialize = [&](Scope& fresh) {
    fresh.code = &code;
    fresh.outer = function.closure;
    fresh.attributes.reserve(std::min(code.locals.size(), kUsualLocals));
  };
  std::optional<TransientScope> transient;
  const Scope* scope = code.has_inner_code || is_generator ? in.heap.make<Scope>(nullptr, initialize)
                                                           : transient.emplace(in.heap, initialize).get();
  bind_arguments(in, function, arguments, *scope);
  if (has_started) *has_started = true;
  if (is_generator) return in.generators.start(function, scope);

  Frame frame{function.module, scope};
  frame.collected = collected;
  if (!scope->attributes.entries().empty()) frame.self = scope->attributes.entries()[0].second;
  const auto entered = in.stack.enter(frame);
  const Deferred let_go([&] {
    if (Watcher* watcher = in.heap.watcher()) watcher->lets_go_of_all(*scope);
  });
  const auto run = [&] {
    const Flow flow = execute(in, code.body);
    if (flow == Flow::Next) frame.result = {};
    return Flow::Return;
  };
  meet(in, run, std::identity());
  return frame.result;
}

Value call(Context& in, Value callee, Arguments arguments) {
  if (as_choice(callee) && !callee.unknown()->may_not_exist)
    return for_each_way(in, callee, [&](Value one) { return call(in, one, arguments); });
  if (Value* choice = choice_in(arguments); choice && (callee.as<Native>() || is_modelled_function(callee)))
    return call_each_way(in, callee, arguments, *choice);
  if (const Unknown* unknown = callee.unknown()) {
    const std::optional<Value> stand_in = in.effects.stand_in(*unknown, arguments);
    return stand_in ? call(in, *stand_in, std::move(arguments)) : in.effects.call_unknown(unknown, arguments);
  }
  if (const auto* function = callee.as<Function>()) return call_function(in, *function, arguments);
  if (const auto* native = callee.as<Native>()) {
    if (native->key) arguments.positional.insert(arguments.positional.begin(), Expr(*native->key));
    return call_native(in, *native->primitive, arguments);
  }
  if (const auto* type = callee.as<Class>(); type && type->type == in.types().type)
    return instantiate(in, type, std::move(arguments));
  if (const auto* method = callee.as<Method>()) {
    arguments.positional.insert(arguments.positional.begin(), method->self);
    return call(in, method->function, std::move(arguments));
  }
  const std::optional<Value> special = find_in_class(in, in.heap.class_of(callee), "__call__"_n);
  if (!special) in.exceptions.refuse(callee, "is not callable");
  // `__call__` may be another callable object, without end.
  in.budget.check_stack();
  return call(in, bind_member(in, *special, &callee, in.heap.class_of(callee)), std::move(arguments));
}

Value call_for_user(Context& in, Value callee, Arguments arguments) {
  const auto as_user = in.stack.return_to_user();
  in.real_api.check_keywords(callee, arguments);
  return call(in, callee, std::move(arguments));
}

std::optional<Value> call_special(Context& in, Value self, Name name, std::initializer_list<Value> arguments) {
  const std::optional<Value> method = find_in_class(in, in.heap.class_of(self), name);
  if (!method || method->is_none()) return std::nullopt;
  if (!binds_self(*method)) return call(in, bind_member(in, *method, &self, in.heap.class_of(self)), arguments);
  Arguments all;
  all.positional.reserve(arguments.size() + 1);
  all.positional.push_back(self);
  all.positional.insert(all.positional.end(), arguments);
  return call(in, *method, std::move(all));
}

}  // namespace shapeproof::python
