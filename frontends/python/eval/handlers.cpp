#include "handlers.h"

#include "../context/exceptions.h"
#include "../context/gaps.h"
#include "../flow/generators.h"
#include "../flow/junction.h"
#include "assignments.h"
#include "attributes.h"
#include "calls.h"
#include "classes.h"
#include "expressions.h"
#include "operators.h"
#include "statements.h"

namespace shapeproof::python {
namespace {

/// Whether a function's body may return something true.
bool may_return_truth(const Node& node) {
  if (node.kind != Syntax::Return) return std::ranges::any_of(node.kids, may_return_truth);
  return node.kids.empty() || (node[0].kind != Syntax::None && (node[0].kind != Syntax::Bool || node[0].integer != 0));
}

Flow run_handler(Context& in, const Node& handler, const Object* exception) {
  Frame& frame = in.frame();
  const Deferred restore([&frame, outer = std::exchange(frame.handling, exception)] { frame.handling = outer; });
  frame.control |= in.exceptions.origin_of(exception).causes;
  const Flow flow = execute(in, handler[2]);
  if (handler[0].kind == Syntax::Name && flow != Flow::Yield) in.heap.erase(*frame.scope, handler[0].name);
  return flow;
}

Flow run_handlers(Context& in, const Node& handlers, const Object* exception) {
  for (const Node& handler : handlers.kids) {
    if (!handler[1].is_missing() &&
        !is_true(in, call(in, builtin(in, "_handles"_n), {exception, evaluate(in, handler[1])})))
      continue;
    if (!handler[0].is_missing()) assign(in, handler[0], exception);
    in.generators.keep(handler, exception);
    return run_handler(in, handler, exception);
  }
  throw Raise{exception};
}

/// `part` is the kid in which a generator goes on.
Flow run_without_finally(Context& in, const Node& statement, size_t part) {
  if (part == 2) return execute(in, statement[2]);
  if (part == 1) {
    const Node& handler = statement[1][in.frame().take_turn().value_or(0)];
    in.frame().take_turn();
    return run_handler(in, handler, in.generators.kept(handler).object());
  }
  return run_then(
      in, [&] { return execute(in, statement[0]); }, !statement[1].kids.empty(),
      [&](Flow flow, const Object* raised) {
        if (raised) return run_handlers(in, statement[1], raised);
        return flow == Flow::Next ? execute(in, statement[2]) : flow;
      });
}

/// What was under way when a `finally` began goes on after it, unless that jumps.
Flow run_finally(Context& in, const Node& block, Flow flow, Value pending) {
  return run_then(
      in, [&] { return execute(in, block); }, false,
      [&](Flow last, const Object* raised) {
        if (raised || (last == Flow::Next && flow == Flow::Raise)) throw Raise{raised ? raised : pending.object()};
        if (last == Flow::Next) in.frame().result = pending;
        return last == Flow::Next ? flow : last;
      });
}

bool may_swallow(Context& in, Value manager, Value exit) {
  const auto* function = exit.as<Function>();
  if (!function || !function->module->source->is_modelled) return !function || may_return_truth(function->code->body);
  const std::optional<Value> declared = find_in_class(in, in.heap.class_of(manager), "_may_catch"_n);
  return declared && is_true(in, bind_member(in, *declared, &manager, in.heap.class_of(manager)));
}

}  // namespace

Flow run_try(Context& in, const Node& statement) {
  const Node& last = statement[3];
  const size_t part = in.frame().take_turn().value_or(0);
  if (part == 3) {
    const std::vector<Value>& kept = in.generators.kept(statement).as<Sequence>()->items;
    return run_finally(in, last, static_cast<Flow>(fix(in, *in.gaps.known(kept[0]).integer())), kept[1]);
  }
  if (last.is_missing()) return run_without_finally(in, statement, part);
  return run_then(
      in, [&] { return run_without_finally(in, statement, part); }, may_jump(last),
      [&](Flow flow, const Object* raised) {
        const Value pending = raised ? Value(raised) : in.frame().result;
        if (in.frame().generator)
          in.generators.keep(statement,
                             in.heap.make_sequence(in.types().tuple, {Expr(static_cast<int64_t>(flow)), pending}));
        return run_finally(in, last, flow, pending);
      });
}

Flow run_with(Context& in, const Node& statement) {
  const bool is_resumed = in.frame().take_turn().has_value();
  const Value manager = is_resumed ? in.generators.kept(statement) : in.gaps.known(evaluate(in, statement[1]));
  const std::optional<Value> exit = find_in_class(in, in.heap.class_of(manager), "__exit__"_n);
  const auto hints = in.stack.scope_hints();
  if (!is_resumed) {
    const std::optional<Value> entered = exit ? call_special(in, manager, "__enter__"_n) : std::nullopt;
    if (!entered) in.exceptions.refuse(manager, "is not a context manager");
    if (!statement[0].is_missing()) assign(in, statement[0], *entered);
    in.generators.keep(statement, manager);
  }
  const Value leave = exit.value_or(Value());
  return run_then(
      in, [&] { return execute(in, statement[2]); }, may_swallow(in, manager, leave),
      [&](Flow flow, const Object* raised) {
        const Value swallows = call(
            in, leave, {manager, raised ? Value(raised->type) : Value(), raised ? Value(raised) : Value(), Value()});
        if (raised && !is_true(in, swallows)) throw Raise{raised};
        return raised ? Flow::Next : flow;
      });
}

}  // namespace shapeproof::python
