#include "expressions.h"

#include "../context/decisions.h"
#include "../context/exceptions.h"
#include "../context/gaps.h"
#include "../context/origins.h"
#include "../context/variables.h"
#include "../flow/choices.h"
#include "../flow/effects.h"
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

Cond truth_on_each_way(Context& in, Value value) {
  if (!as_choice(value)) return truth_of(in, value);
  return truth_of(in,
                  for_each_way(in, value, [&](Value one) -> Value { return truth_of(in, one).with_tags(one.tags()); }));
}

/// The links of a chain, from one whose left operand is known.
Value evaluate_comparison(Context& in, const Node& node, size_t link, Value left) {
  const Value right = evaluate(in, node[link][0]);
  in.frame().at = &node;
  const Value result = on_each_way(in, left, right, [&](Value a, Value b) { return compare(in, node[link].op, a, b); });
  if (link + 1 == node.kids.size()) return result;
  const auto rest = [&] { return evaluate_comparison(in, node, link + 1, right); };
  // In `0 < n <= 8` there is nothing to skip, and so no reason to split cases.
  const Node& next = node[link + 1][0];
  const Value* named = next.kind == Syntax::Name ? find_variable(in, in.frame().scope, next.name) : nullptr;
  const bool is_plain = next.kind == Syntax::Integer || (named && named->is_number());
  if (result.boolean() &&
      (result.boolean()->is_true() || (is_plain && right.is_number() && link + 2 == node.kids.size()))) {
    const Value outcome = rest();
    return outcome.boolean() ? Value(*result.boolean() && *outcome.boolean()) : outcome;
  }
  return either(in, truth_on_each_way(in, result), rest, [&] { return result; });
}

/// `and` and `or`.
Value evaluate_shortcut(Context& in, const Node& node) {
  const Value left = evaluate(in, node[0]);
  const Cond truth = truth_on_each_way(in, left);
  const auto keep_left = [&] {
    return left.boolean() ? Cond(node.kind == Syntax::Or).with_tags(left.tags()) : narrowed(in, left);
  };
  const auto take_right = [&] {
    const Value right = evaluate(in, node[1]);
    return right.boolean() && left.boolean() ? right.boolean()->with_tags(left.tags() | right.tags()) : right;
  };
  return either(in, node.kind == Syntax::Or ? truth : !truth, keep_left, take_right, OnSizes::MayFork);
}

Value evaluate_conditional(Context& in, const Node& node) {
  const Cond condition = test(in, node[0]);
  const Value chosen = either(
      in, condition, [&] { return evaluate(in, node[1]); }, [&] { return evaluate(in, node[2]); }, OnSizes::MayFork);
  if (!chosen.integer() || in.frame().is_modelled()) return narrowed(in, chosen);
  return Value(chosen.integer()->also_from(condition.tags())).as_numpy(chosen.is_numpy());
}

/// A generator stops before it evaluates the statement; see run_yield.
Value evaluate_yield(Context& in, const Node& node) {
  if (const std::optional<Value> sent = std::exchange(in.frame().sent, std::nullopt)) return *sent;
  const Sequence* collected = in.frame().collected;
  if (!collected) in.gaps.give_up("a `yield` inside a larger expression is not supported");
  const Value item = evaluate(in, node[0]);
  in.budget.limit_items(std::ssize(collected->items) + 1);
  in.heap.append(*collected, item);
  return {};
}

Value evaluate_call(Context& in, const Node& node) {
  const Value callee = evaluate(in, node[0]);
  Arguments arguments = evaluate_arguments(in, std::span(node.kids).subspan(1));
  in.frame().at = &node;
  in.real_api.check_keywords(callee, arguments);
  const bool is_blind = callee.unknown() || std::ranges::any_of(arguments.positional, &Value::unknown);
  const Value result = call(in, callee, std::move(arguments));
  if (is_blind && result.unknown()) in.effects.forget_if_imports(node, result.unknown());
  return narrowed(in, result);
}

Value look_up_unbound(Context& in, Name name) {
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
    if (name == "__import__"_n) in.real_api.note_unseen_code();
    if (name == "__path__"_n) in.modules.note_new_path();
    return in.heap.make_unknown(name.text() + " is not modelled",
                                {.is_harmless = name.is_dunder() && name != "__import__"_n});
  }
  in.exceptions.fail("NameError", "name '" + name.text() + "' is not defined");
}

/// For a variable that only some paths have bound.
Value look_up_if_bound(Context& in, Name name, Value choice) {
  const auto unbound = [&] {
    const Code* code = in.frame().scope->code;
    const Value* builtin = in.stack.builtins()->attributes.find(name);
    return builtin && !(code && lists(code->locals, name)) ? *builtin : look_up_unbound(in, name);
  };
  return either(in, where_it_is(choice, nullptr), unbound, [&] { return narrowed(in, choice); });
}

}  // namespace

Value look_up(Context& in, Name name) {
  const Value* found = find_variable(in, in.frame().scope, name);
  if (!found) return look_up_unbound(in, name);
  const auto* unknown = found->as<Unknown>();
  if (!unknown) return in.lazy_imports.resolved(*found);
  if (!unknown->may_not_exist) return in.lazy_imports.resolved(narrowed(in, unknown));
  return as_choice(unknown) ? in.lazy_imports.resolved(look_up_if_bound(in, name, unknown)) : in.gaps.use(unknown);
}

Cond test(Context& in, const Node& condition) { return truth_on_each_way(in, evaluate(in, condition)); }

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
    case Syntax::Integer: return in.origins.literal(*in.frame().module->source, node);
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
    case Syntax::Attribute:
      return for_each_way(in, here(evaluate(in, node[0])), [&](Value owner) {
        return retrying(in, [&] { return get_attribute(in, owner, node.name); });
      });
    case Syntax::Slice: return call(in, builtin(in, "slice"_n), evaluate_arguments(in, node.kids));
    case Syntax::Subscript:
    case Syntax::Binary: {
      const Value left = evaluate(in, node[0]);
      const Value right = here(evaluate(in, node[1]));
      return on_each_way(in, left, right, [&](Value a, Value b) {
        return node.kind == Syntax::Binary ? binary(in, node.op, a, b) : narrowed(in, get_item(in, a, b));
      });
    }
    case Syntax::Call: return evaluate_call(in, node);
    case Syntax::Unary:
      return for_each_way(in, here(evaluate(in, node[0])), [&](Value operand) { return unary(in, node.op, operand); });
    case Syntax::Not: return !test(in, node[0]);
    case Syntax::And:
    case Syntax::Or: return evaluate_shortcut(in, node);
    case Syntax::Comparison: return evaluate_comparison(in, node, 1, evaluate(in, node[0]));
    case Syntax::Conditional: return evaluate_conditional(in, node);
    case Syntax::Walrus: {
      const Value value = evaluate(in, node[1]);
      assign(in, node[0], value);
      return value;
    }
    case Syntax::Function: return make_function(in, node);
    case Syntax::Class: return make_class(in, node);
    case Syntax::Generator: return run_comprehension(in, node, {});
    case Syntax::Collect: return run_comprehension(in, node[0], node.name);
    case Syntax::Yield:
    case Syntax::YieldFrom: return evaluate_yield(in, node);
    default:
      in.gaps.give_up(in.heap.make_unknown((here(node.text).empty() ? "this syntax" : node.text) + " is not supported",
                                           {.is_harmless = node.text == "async"}));
  }
}

}  // namespace shapeproof::python
