#include "expressions.h"

#include "../context/decisions.h"
#include "../context/exceptions.h"
#include "../context/gaps.h"
#include "../context/variables.h"
#include "../flow/effects.h"
#include "../flow/generators.h"
#include "../flow/unseen_exits.h"
#include "../imports/catalogue.h"
#include "../imports/lazy_imports.h"
#include "../imports/modules.h"
#include "../imports/real_api.h"
#include "assignments.h"
#include "attributes.h"
#include "big_integers.h"
#include "calls.h"
#include "classes.h"
#include "containers.h"
#include "formatting.h"
#include "iteration.h"
#include "loops.h"
#include "operators.h"
#include "subscripts.h"
#include "text.h"

namespace shapeproof::python {
namespace {

Value evaluate_display(Context& in, const Node& node) {
  if (node.kind == Syntax::Tuple || node.kind == Syntax::List)
    return in.heap.make_sequence(node.kind == Syntax::List ? in.types().list : in.types().tuple,
                                 evaluate_arguments(in, node.kids).positional);
  const auto* dict = in.heap.make<Dict>(node.kind == Syntax::Set ? in.types().set : in.types().dict);
  if (node.kind == Syntax::Set) {
    for (const Value& member : evaluate_arguments(in, node.kids).positional) insert(in, *dict, member, {});
    return dict;
  }
  for (const Node& entry : node.kids) {
    const Value first = in.gaps.known(evaluate(in, entry[0]));
    if (entry.kind == Syntax::Pair) {
      insert(in, *dict, first, evaluate(in, entry[1]));
      continue;
    }
    for (const auto& [key, value] : entries_of(in, first)) insert(in, *dict, key, value);
  }
  return dict;
}

Value evaluate_comparison(Context& in, const Node& node) {
  Value left = evaluate(in, node[0]);
  Value result = Cond(true);
  for (const Node& link : std::span(node.kids).subspan(1)) {
    // In `0 < n <= 8` there is nothing to skip, and so no reason to split cases.
    const bool is_plain = link[0].kind == Syntax::Integer || link[0].kind == Syntax::Name;
    const bool merges = result.boolean() && !result.boolean()->is_false() && (is_plain || result.boolean()->is_true());
    if (!merges && !is_true(in, result)) return result;
    const Value right = evaluate(in, link[0]);
    in.frame().at = &node;
    if (merges && result.boolean()->node() && !(left.is_number() && right.is_number()) && !is_true(in, result))
      return result;
    const Value outcome = compare(in, link.op, std::exchange(left, right), right);
    result = merges && outcome.boolean() ? Value(*result.boolean() && *outcome.boolean()) : outcome;
  }
  return result;
}

Value evaluate_call(Context& in, const Node& node) {
  const Value callee = evaluate(in, node[0]);
  Arguments arguments = evaluate_arguments(in, std::span(node.kids).subspan(1));
  in.frame().at = &node;
  in.real_api.check_keywords(callee, arguments);
  if (callee.as<Unknown>()) stop_if_parser_exits(in, node, callee.unknown());
  // These may stop early, and nothing else can resume a generator that is written in their call.
  const auto is_callee = [&](Name name) { return callee.object() == builtin(in, name).object(); };
  const bool is_dropped = node.kids.size() > 1 && node[1].kind == Syntax::Generator &&
                          std::ranges::any_of(std::array{"any"_n, "all"_n, "next"_n}, is_callee);
  const Iterator* dropped = is_dropped ? arguments[0].as<Iterator>() : nullptr;
  const bool is_blind = callee.unknown() || std::ranges::any_of(arguments.positional, &Value::unknown);
  const Value result = call(in, callee, std::move(arguments));
  if (is_blind && result.unknown()) in.effects.forget_if_imports(node, result.unknown());
  if (dropped) dropped->release();
  return result;
}

}  // namespace

Value look_up(Context& in, Name name) {
  if (const Value* found = find_variable(in, in.frame().scope, name)) return in.lazy_imports.resolved(*found);
  const Code* code = in.frame().scope->code;
  if (code && !in.frame().scope->is_class_body && lists(code->locals, name))
    in.exceptions.fail("UnboundLocalError", "the variable '" + name.text() + "' is used before it has a value");
  if (!in.frame().module->unread_stars.empty()) {
    if (const std::optional<Value> found = in.lazy_imports.find_unread(*in.frame().module, name)) return *found;
  }
  if (const Value* star = in.frame().module->attributes.find("*"_n)) return *star;
  if (const Value late = call(in, builtin(in, "_load_builtin"_n), {in.heap.make_str(name.text())}); !late.is_none())
    return late;
  if (catalogue::has("builtins", name.text()) ||
      is_true(in, call(in, builtin(in, "_is_implicit"_n), {in.heap.make_str(name.text())}))) {
    if (name == "exec"_n || name == "__import__"_n) in.real_api.note_unseen_code();
    if (name == "__path__"_n) in.modules.note_new_path();
    return in.heap.make_unknown(name.text() + " is not modelled",
                                {.is_harmless = name.is_dunder() && name != "__import__"_n});
  }
  in.exceptions.fail("NameError", "name '" + name.text() + "' is not defined");
}

Arguments evaluate_arguments(Context& in, std::span<const Node> nodes) {
  Arguments arguments;
  // With room for a method's `self`.
  if (!nodes.empty()) arguments.positional.reserve(nodes.size() + 1);
  for (const Node& node : nodes) {
    if (node.kind == Syntax::Keyword) {
      arguments.keywords.emplace_back(node.name, evaluate(in, node[0]));
    } else if (node.kind == Syntax::Star) {
      std::ranges::copy(collect(in, evaluate(in, node[0])), std::back_inserter(arguments.positional));
      in.budget.limit_items(std::ssize(arguments.positional));
    } else if (node.kind == Syntax::DoubleStar) {
      for (const auto& [key, value] : entries_of(in, evaluate(in, node[0])))
        arguments.keywords.emplace_back(Name(bytes_of(in, key)), value);
    } else {
      arguments.positional.push_back(evaluate(in, node));
    }
  }
  return arguments;
}

Value evaluate(Context& in, const Node& node) {
  in.budget.spend(1);
  in.budget.check_stack();
  // Operands come first, so that a failure is located at the operation and not at its last operand.
  const auto here = [&](auto operands) {
    in.frame().at = &node;
    return operands;
  };
  switch (node.kind) {
    case Syntax::Name: {
      const Value value = look_up(in, here(node.name));
      if (value.as<Tensor>() && !value.unknown()) note_binding(in, node, value, true);
      return value;
    }
    case Syntax::None: return {};
    case Syntax::Bool: return Cond(node.integer != 0);
    case Syntax::Integer: return Expr(node.integer);
    case Syntax::BigInteger: return int_from_digits(in, node.text, static_cast<int>(node.integer));
    case Syntax::Float: return Float{node.real};
    case Syntax::String: return in.heap.make_str(node.text);
    case Syntax::Bytes: return in.heap.make_bytes({node.text});
    case Syntax::Joined: return concatenated(in, evaluate_arguments(in, node.kids).positional);
    case Syntax::Formatted: {
      const Value value = evaluate(in, node[0]);
      const Value spec = here(evaluate(in, node[1]));
      return formatted(in, converted(in, value, node.text), spec);
    }
    case Syntax::Tuple:
    case Syntax::List:
    case Syntax::Set:
    case Syntax::Dict: return evaluate_display(in, node);
    case Syntax::Attribute: return get_attribute(in, here(evaluate(in, node[0])), node.name);
    case Syntax::Slice: return call(in, builtin(in, "slice"_n), evaluate_arguments(in, node.kids));
    case Syntax::Subscript:
    case Syntax::Binary: {
      const Value left = evaluate(in, node[0]);
      const Value right = here(evaluate(in, node[1]));
      return node.kind == Syntax::Binary ? binary(in, node.op, left, right) : get_item(in, left, right);
    }
    case Syntax::Call: return evaluate_call(in, node);
    case Syntax::Unary: return unary(in, node.op, here(evaluate(in, node[0])));
    case Syntax::Not: return !truth_of(in, evaluate(in, node[0]));
    case Syntax::And:
    case Syntax::Or: {
      const Value left = evaluate(in, node[0]);
      if (is_true(in, left) == (node.kind == Syntax::Or)) return left;
      const Value right = evaluate(in, node[1]);
      return right.boolean() && left.boolean() ? right.boolean()->with_tags(left.tags() | right.tags()) : right;
    }
    case Syntax::Comparison: return evaluate_comparison(in, node);
    case Syntax::Conditional: {
      const Cond condition = truth_of(in, evaluate(in, node[0]));
      const Value chosen = evaluate(in, node[decide(in, condition) ? 1 : 2]);
      return chosen.integer() && !in.frame().is_modelled() ? chosen.integer()->also_from(condition.tags()) : chosen;
    }
    case Syntax::Walrus: {
      const Value value = evaluate(in, node[1]);
      assign(in, node[0], value);
      return value;
    }
    case Syntax::Function: return make_function(in, node);
    case Syntax::Class: return make_class(in, node);
    case Syntax::Generator: return run_comprehension(in, node, {});
    case Syntax::Collect: return run_comprehension(in, node[0], node.name);
    case Syntax::Yield: in.generators.yield(evaluate(in, node[0])); return {};
    case Syntax::YieldFrom: {
      const Value inner = iterate(in, evaluate(in, node[0]));
      while (const std::optional<Value> value = next_item(in, inner)) in.generators.yield(*value);
      return in.heap.make_unknown("the result of `yield from` is not followed");
    }
    default:
      in.gaps.give_up(in.heap.make_unknown((here(node.text).empty() ? "this syntax" : node.text) + " is not supported",
                                           {.is_harmless = node.text == "async"}));
  }
}

}  // namespace shapeproof::python
