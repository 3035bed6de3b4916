// Primitives on functions and modules.
#include "../context/decisions.h"
#include "../context/exceptions.h"
#include "../context/gaps.h"
#include "../eval/calls.h"
#include "../eval/containers.h"
#include "../imports/import_statements.h"
#include "../imports/modules.h"
#include "../imports/real_api.h"
#include "host.h"

namespace shapeproof::python {
namespace {

/// For each parameter of a function: its name, its kind and, if it has one, its default.
Value parameters(In in, Args args) {
  const auto* function = args[0].as<Function>();
  // A library looks at its own methods to know which options to pass, and their replacements take what they list.
  const bool is_replacement = function && function->module->name.starts_with("_amendments.");
  if (!function || (!has_real_signature(*function) && !is_replacement))
    in.gaps.give_up("the signature of this callable is not modelled");
  std::vector<Value> rows;
  auto fallback = function->defaults.begin();
  for (const Parameter& parameter : function->code->parameters) {
    std::vector<Value> row{in.heap.make_str(parameter.name.text()), Expr(static_cast<int64_t>(parameter.kind))};
    if (parameter.has_default) row.push_back(*fallback++);
    rows.emplace_back(in.heap.make_sequence(in.types().tuple, std::move(row)));
  }
  return in.heap.make_sequence(in.types().list, std::move(rows));
}

/// What stands for a function of Python's or PyTorch's may be of another kind in reality.
Value is_function(In in, Args args) {
  const auto* function = args[0].as<Function>();
  if (args[0].as<Native>() ||
      (function && function->module->source->is_modelled && !function->attributes.find("__wrapped__"_n)))
    in.gaps.give_up("what kind of function this is, is not modelled");
  return Cond(function != nullptr);
}

bool has_try(const Node& node) {
  return (node.kind == Syntax::Try && !node[1].kids.empty()) || node.kind == Syntax::With ||
         std::ranges::any_of(node.kids, has_try);
}

/// False if a function has no `except` or `with` of its own.
Value may_handle(In /*in*/, Args args) {
  const auto* function = args[0].as<Function>();
  return Cond(!function || has_try(function->code->body));
}

Value has_variable(In in, Args args) {
  return Cond(std::ranges::count(expect<Function>(in, args[0]).code->locals, Name(bytes_of(in, args[1]))) > 0);
}

Value callers_module(In in, Args /*none*/) { return in.stack.users_frame().module; }

/// For each frame, innermost first: None, or the parameters of an `__init__` that uses `super`, as they are now.
Value running_constructors(In in, Args /*none*/) {
  std::vector<Value> frames;
  for (const Frame* frame = &in.frame(); frame; frame = frame->caller) {
    const Code* code = frame->scope->code;
    bool uses_super = false;
    if (code && code->name == "__init__"_n && !frame->is_modelled())
      for_each_mentioned_name(code->body, [&](Name name) { uses_super = uses_super || name == "super"_n; });
    if (!uses_super) {
      frames.emplace_back();
      continue;
    }
    std::vector<Value> rows;
    for (const Parameter& parameter : code->parameters) {
      const Value* value = frame->scope->attributes.find(parameter.name);
      if (!value) in.gaps.give_up("a constructor that deletes its parameter is not modelled");
      const Value kind = Expr(static_cast<int64_t>(parameter.kind));
      rows.emplace_back(
          in.heap.make_sequence(in.types().tuple, {in.heap.make_str(parameter.name.text()), kind, *value}));
    }
    frames.emplace_back(in.heap.make_sequence(in.types().list, std::move(rows)));
  }
  return in.heap.make_sequence(in.types().list, std::move(frames));
}

Value set_module(In in, Args args) {
  in.modules.set(bytes_of(in, args[0]), args[1]);
  return {};
}

Value guess(In in, Args args) {
  in.gaps.guess(bytes_of(in, args[0]));
  return {};
}

Value call_for_user(In in, Args args) {
  return call_for_user(in, args[0], {{args.positional.begin() + 1, args.positional.end()}, args.keywords});
}

constexpr auto kReflectionPrimitives = std::to_array<Primitive>({
    {"call_for_user", 1, call_for_user, kAny | Primitive::kTakesKeywords},
    {"callers_module", 0, callers_module},
    {"guess", 1, guess},
    {"has_variable", 2, has_variable},
    {"import_member", 2,
     [](In in, Args args) {
       return import_member(in, args[0], expect<Module>(in, args[0]).name, Name(bytes_of(in, args[1])));
     }},
    {"import_module", 1, [](In in, Args args) { return in.modules.import(bytes_of(in, args[0])); }},
    {"is_catching", 0, [](In in, Args) -> Value { return Cond(in.stack.is_catching()); }},
    {"is_function", 1, is_function},
    {"is_generator_function", 1,
     [](In, Args args) -> Value { return Cond(args[0].as<Function>() && args[0].as<Function>()->code->is_generator); }},
    {"is_imported", 1, [](In in, Args args) -> Value { return Cond(in.modules.contains(bytes_of(in, args[0]))); }},
    {"is_method", 1, [](In /*in*/, Args args) -> Value { return Cond(args[0].as<Method>() != nullptr); }},
    {"may_handle", 1, may_handle},
    {"parameters", 1, parameters},
    {"raise_in_place_of", 2,
     [](In in, Args args) -> Value {
       in.exceptions.raise_from(args[0].object(), in.exceptions.origin_of(args[1].object()));
     }},
    {"running_constructors", 0, running_constructors},
    {"set_module", 2, set_module, kAny},
});

}  // namespace

std::span<const Primitive> reflection_primitives() { return kReflectionPrimitives; }

}  // namespace shapeproof::python
