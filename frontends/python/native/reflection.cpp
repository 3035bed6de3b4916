// Primitives on functions and modules.
#include "host.h"

namespace shapeproof::python {
namespace {

/// For each parameter of the user's function: its name, its kind and, if it has one, its default.
Value parameters(In in, Args args) {
  const auto* function = args[0].as<Function>();
  if (!function || function->module->source->is_library) in.give_up("the signature of this callable is not modelled");
  std::vector<Value> rows;
  auto fallback = function->defaults.begin();
  for (const Parameter& parameter : function->code->parameters) {
    std::vector<Value> row{in.make_str(parameter.name.text()), Expr(static_cast<int64_t>(parameter.kind))};
    if (parameter.has_default) row.push_back(*fallback++);
    rows.emplace_back(in.make_sequence(in.types().tuple, std::move(row)));
  }
  return in.make_sequence(in.types().list, std::move(rows));
}

/// What stands for a function of Python's or PyTorch's may be of another kind in reality.
Value is_function(In in, Args args) {
  auto* function = args[0].as<Function>();
  if (args[0].as<Native>() ||
      (function && function->module->source->is_library && !function->attributes.find("__wrapped__"_n)))
    in.give_up("what kind of function this is, is not modelled");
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

Value callers_module(In in, Args /*none*/) {
  const Frame* frame = &in.frame();
  while (frame->is_library()) frame = frame->caller;
  return frame->module;
}

/// Of the innermost function of the user's.
Value callers_variables(In in, Args /*none*/) {
  const Frame* frame = &in.frame();
  while (frame->is_library()) frame = frame->caller;
  const Code* code = frame->scope->code;
  if (!code || frame->scope->is_class_body || (frame->scope->outer->code && !frame->scope->outer->is_class_body))
    in.give_up("locals() is modelled only in a function that is inside no other");
  auto* variables = in.make<Dict>(in.types().dict);
  for (const auto& [name, value] : frame->scope->attributes.entries())
    in.insert(*variables, in.make_str(name.text()), value);
  return variables;
}

Value set_module(In in, Args args) {
  in.modules()[in.bytes_of(args[0])] = args[1];
  return {};
}

Value guess(In in, Args args) {
  in.guess(in.bytes_of(args[0]));
  return {};
}

Value call_for_user(In in, Args args) {
  return in.call_for_user(args[0], {{args.positional.begin() + 1, args.positional.end()}, args.keywords});
}

constexpr auto kReflectionPrimitives = std::to_array<Primitive>({
    {"call_for_user", 1, call_for_user, kAny | Primitive::kTakesKeywords},
    {"callers_module", 0, callers_module},
    {"callers_variables", 0, callers_variables},
    {"guess", 1, guess},
    {"import_member", 2,
     [](In in, Args args) {
       return in.import_member(args[0], expect<Module>(in, args[0]).name, Name(in.bytes_of(args[1])));
     }},
    {"import_module", 1, [](In in, Args args) { return in.import(in.bytes_of(args[0])); }},
    {"is_catching", 0, [](In in, Args) -> Value { return Cond(in.is_catching()); }},
    {"is_function", 1, is_function},
    {"is_imported", 1, [](In in, Args args) -> Value { return Cond(in.modules().contains(in.bytes_of(args[0]))); }},
    {"is_method", 1, [](In /*in*/, Args args) -> Value { return Cond(args[0].as<Method>() != nullptr); }},
    {"may_handle", 1, may_handle},
    {"parameters", 1, parameters},
    {"raise_in_place_of", 2,
     [](In in, Args args) -> Value { in.raise_in_place_of(args[0].object(), args[1].object()); }},
    {"set_module", 2, set_module, kAny},
});

}  // namespace

std::span<const Primitive> reflection_primitives() { return kReflectionPrimitives; }

}  // namespace shapeproof::python
