#include "catalogue.h"
#include "interpreter.h"
#include "quota.h"

namespace shapeproof::python {
namespace {

bool lists(const std::vector<Name>& names, Name name) { return std::ranges::find(names, name) != names.end(); }

}  // namespace

Scope* Interpreter::scope_for(Scope* scope, Name name) {
  if (!scope->code) return scope;
  const bool is_global = lists(scope->code->globals, name);
  if (!is_global && !lists(scope->code->nonlocals, name)) return scope;
  do {
    scope = scope->outer;
  } while (scope->code && (is_global || scope->is_class_body || !lists(scope->code->locals, name)));
  return scope;
}

Value* Interpreter::find_variable(Scope* scope, Name name) {
  for (Scope* at = scope; at; at = at->outer) {
    // A class body is no enclosing scope, except for the class that `super()` needs.
    if (at->is_class_body && at != scope && name != "__class__"_n) continue;
    if (Value* found = at->attributes.find(name)) return found;
    // What a class body binds, it reads past the functions around it.
    if (at == scope && at->is_class_body && at->outer->code && lists(at->code->locals, name)) {
      while (at->outer->code) at = at->outer;
      continue;
    }
    if (!at->code || at->is_class_body) continue;
    if (lists(at->code->locals, name)) return nullptr;
    if (lists(at->code->globals, name)) return scope_for(at, name)->attributes.find(name);
  }
  return builtins_ ? builtins_->attributes.find(name) : nullptr;
}

Value Interpreter::look_up(Name name) {
  if (const Value* found = find_variable(frame_->scope, name)) return resolved(*found);
  const Code* code = frame_->scope->code;
  if (code && !frame_->scope->is_class_body && lists(code->locals, name))
    fail("UnboundLocalError", "the variable '" + name.text() + "' is used before it has a value");
  if (!frame_->module->unread_stars.empty()) {
    if (const std::optional<Value> found = find_unread(*frame_->module, name)) return *found;
  }
  if (const Value* star = frame_->module->attributes.find("*"_n)) return *star;
  if (catalogue::has("builtins", name.text()) || is_true(call(builtin("_is_implicit"_n), {make_str(name.text())}))) {
    Unknown* unknown = make_unknown(name.text() + " is not modelled");
    unknown->is_harmless = name.is_dunder() && name != "__import__"_n;
    has_unseen_code_ |= name == "exec"_n || name == "__import__"_n;
    may_have_new_path_ |= name == "__path__"_n;
    return unknown;
  }
  fail("NameError", "name '" + name.text() + "' is not defined");
}

Arguments Interpreter::evaluate_arguments(std::span<const Node> nodes) {
  Arguments arguments;
  // With room for a method's `self`.
  if (!nodes.empty()) arguments.positional.reserve(nodes.size() + 1);
  for (const Node& node : nodes) {
    if (node.kind == Syntax::Keyword) {
      arguments.keywords.emplace_back(node.name, evaluate(node[0]));
    } else if (node.kind == Syntax::Star) {
      std::ranges::copy(collect(evaluate(node[0])), std::back_inserter(arguments.positional));
      limit_items(*this, std::ssize(arguments.positional));
    } else if (node.kind == Syntax::DoubleStar) {
      for (const auto& [key, value] : entries_of(evaluate(node[0])))
        arguments.keywords.emplace_back(Name(bytes_of(key)), value);
    } else {
      arguments.positional.push_back(evaluate(node));
    }
  }
  return arguments;
}

Value Interpreter::evaluate_display(const Node& node) {
  if (node.kind == Syntax::Tuple || node.kind == Syntax::List)
    return make_sequence(node.kind == Syntax::List ? types_.list : types_.tuple,
                         evaluate_arguments(node.kids).positional);
  auto* dict = make<Dict>(node.kind == Syntax::Set ? types_.set : types_.dict);
  if (node.kind == Syntax::Set) {
    for (const Value& member : evaluate_arguments(node.kids).positional) insert(*dict, member, {});
    return dict;
  }
  for (const Node& entry : node.kids) {
    const Value first = known(evaluate(entry[0]));
    if (entry.kind == Syntax::Pair) {
      insert(*dict, first, evaluate(entry[1]));
      continue;
    }
    for (const auto& [key, value] : entries_of(first)) insert(*dict, key, value);
  }
  return dict;
}

Value Interpreter::evaluate_comparison(const Node& node) {
  Value left = evaluate(node[0]);
  Value result = Cond(true);
  for (const Node& link : std::span(node.kids).subspan(1)) {
    // In `0 < n <= 8` there is nothing to skip, and so no reason to split cases.
    const bool is_plain = link[0].kind == Syntax::Integer || link[0].kind == Syntax::Name;
    const bool merges = result.boolean() && !result.boolean()->is_false() && (is_plain || result.boolean()->is_true());
    if (!merges && !is_true(result)) return result;
    const Value right = evaluate(link[0]);
    frame_->at = &node;
    if (merges && result.boolean()->node() && !(left.is_number() && right.is_number()) && !is_true(result))
      return result;
    const Value outcome = compare(link.op, std::exchange(left, right), right);
    result = merges && outcome.boolean() ? Value(*result.boolean() && *outcome.boolean()) : outcome;
  }
  return result;
}

Value Interpreter::evaluate_joined(const Node& node) {
  Text text;
  Tags tags;
  Unknown* unknown = nullptr;
  for (const Node& part : node.kids) {
    const Value piece = evaluate(part);
    tags |= piece.tags();
    if (piece.unknown()) unknown = piece.unknown();
    if (!unknown) text += piece.as<Str>()->text;
    limit_text(*this, text);
  }
  if (unknown) return unknown;
  Str* joined = make_str(std::move(text));
  joined->tags = tags;
  return joined;
}

Value Interpreter::evaluate_call(const Node& node) {
  const Value callee = evaluate(node[0]);
  Arguments arguments = evaluate_arguments(std::span(node.kids).subspan(1));
  frame_->at = &node;
  check_keywords(callee, arguments);
  if (callee.as<Unknown>()) stop_if_parser_exits(node, callee.unknown());
  // These may stop early, and nothing else can resume a generator that is written in their call.
  const auto is_callee = [&](Name name) { return callee.object() == builtin(name).object(); };
  const bool is_dropped = node.kids.size() > 1 && node[1].kind == Syntax::Generator &&
                          std::ranges::any_of(std::array{"any"_n, "all"_n, "next"_n}, is_callee);
  const Iterator* dropped = is_dropped ? arguments[0].as<Iterator>() : nullptr;
  const bool is_blind_import = is_loader_name(node[0].name) && !frame_->module->source->is_installed &&
                               (callee.unknown() || std::ranges::any_of(arguments.positional, &Value::unknown));
  const Value result = call(callee, std::move(arguments));
  if (is_blind_import && result.unknown()) lose(expose_to_import(result.unknown()), result.unknown());
  if (dropped) dropped->release();
  return result;
}

Value Interpreter::evaluate(const Node& node) {
  spend(1);
  check_stack();
  // Operands come first, so that a failure is located at the operation and not at its last operand.
  const auto here = [&](auto operands) {
    frame_->at = &node;
    return operands;
  };
  switch (node.kind) {
    case Syntax::Name: {
      const Value value = look_up(here(node.name));
      if (value.as<Tensor>() && !value.unknown()) note_binding(node, value, true);
      return value;
    }
    case Syntax::None: return {};
    case Syntax::Bool: return Cond(node.integer != 0);
    case Syntax::Integer: return Expr(node.integer);
    case Syntax::Float: return Float{node.real};
    case Syntax::String: return make_str(node.text);
    case Syntax::Joined: return evaluate_joined(node);
    case Syntax::Formatted: {
      const Value value = evaluate(node[0]);
      const Value spec = evaluate(node[1]);
      return spec.unknown() ? spec
                            : format(node.text.empty() ? value : to_text(value, node.text != "!s"), bytes_of(spec));
    }
    case Syntax::Tuple:
    case Syntax::List:
    case Syntax::Set:
    case Syntax::Dict: return evaluate_display(node);
    case Syntax::Attribute: return attribute(here(evaluate(node[0])), node.name);
    case Syntax::Slice: return call(builtin("slice"_n), evaluate_arguments(node.kids));
    case Syntax::Subscript:
    case Syntax::Binary: {
      const Value left = evaluate(node[0]);
      const Value right = here(evaluate(node[1]));
      return node.kind == Syntax::Binary ? binary(node.op, left, right) : item(left, right);
    }
    case Syntax::Call: return evaluate_call(node);
    case Syntax::Unary: return unary(node.op, here(evaluate(node[0])));
    case Syntax::Not: return !truth_of(evaluate(node[0]));
    case Syntax::And:
    case Syntax::Or: {
      const Value left = evaluate(node[0]);
      if (is_true(left) == (node.kind == Syntax::Or)) return left;
      const Value right = evaluate(node[1]);
      return right.boolean() && left.boolean() ? right.boolean()->with_tags(left.tags() | right.tags()) : right;
    }
    case Syntax::Comparison: return evaluate_comparison(node);
    case Syntax::Conditional: {
      const Cond condition = truth_of(evaluate(node[0]));
      const Value chosen = evaluate(node[decide(condition) ? 1 : 2]);
      return chosen.integer() && !frame_->is_library() ? chosen.integer()->also_from(condition.tags()) : chosen;
    }
    case Syntax::Walrus: {
      const Value value = evaluate(node[1]);
      assign(node[0], value);
      return value;
    }
    case Syntax::Function: return make_function(node);
    case Syntax::Class: return make_class(node);
    case Syntax::Generator: return run_comprehension(node, {});
    case Syntax::Collect: return run_comprehension(node[0], node.name);
    case Syntax::Yield: yield(evaluate(node[0])); return {};
    case Syntax::YieldFrom: {
      const Value inner = iterate(evaluate(node[0]));
      while (const std::optional<Value> value = next(inner)) yield(*value);
      return make_unknown("the result of `yield from` is not followed");
    }
    default: {
      Unknown* cause = make_unknown((here(node.text).empty() ? "this syntax" : node.text) + " is not supported");
      cause->is_harmless = node.text == "async";
      give_up(cause);
    }
  }
}

}  // namespace shapeproof::python
