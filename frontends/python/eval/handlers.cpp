#include "handlers.h"

#include "../context/exceptions.h"
#include "../context/gaps.h"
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

Flow run_handlers(Context& in, const Node& handlers, const Object* exception) {
  for (const Node& handler : handlers.kids) {
    if (!handler[1].is_missing() &&
        !is_true(in, call(in, builtin(in, "_handles"_n), {exception, evaluate(in, handler[1])})))
      continue;
    if (!handler[0].is_missing()) assign(in, handler[0], exception);
    Frame& frame = in.frame();
    const Deferred restore([&frame, outer = std::exchange(frame.handling, exception)] { frame.handling = outer; });
    frame.control |= in.exceptions.origin_of(exception).causes;
    const Flow flow = execute(in, handler[2]);
    if (handler[0].kind == Syntax::Name) in.heap.erase(*frame.scope, handler[0].name);
    return flow;
  }
  throw Raise{exception};
}

}  // namespace

Flow run_try(Context& in, const Node& statement) {
  Flow flow = Flow::Next;
  const auto without_finally = [&] {
    const Object* raised = in.exceptions.attempt([&] { flow = execute(in, statement[0]); }, !statement[1].kids.empty());
    if (raised || flow == Flow::Next)
      flow = raised ? run_handlers(in, statement[1], raised) : execute(in, statement[2]);
  };
  if (statement[3].is_missing()) {
    without_finally();
    return flow;
  }
  const Object* pending = in.exceptions.attempt(without_finally, may_jump(statement[3]));
  if (const Flow last = execute(in, statement[3]); last != Flow::Next) return last;
  if (pending) throw Raise{pending};
  return flow;
}

Flow run_with(Context& in, const Node& statement) {
  const Value manager = in.gaps.known(evaluate(in, statement[1]));
  const std::optional<Value> exit = find_in_class(in, in.heap.class_of(manager), "__exit__"_n);
  const auto hints = in.stack.scope_hints();
  const std::optional<Value> entered = exit ? call_special(in, manager, "__enter__"_n) : std::nullopt;
  if (!entered) in.exceptions.refuse(manager, "is not a context manager");
  if (!statement[0].is_missing()) assign(in, statement[0], *entered);

  const auto* function = exit->as<Function>();
  bool may_catch = !function || may_return_truth(function->code->body);
  if (function && function->module->source->is_modelled) {
    const std::optional<Value> declared = find_in_class(in, in.heap.class_of(manager), "_may_catch"_n);
    may_catch = declared && is_true(in, bind_member(in, *declared, &manager, in.heap.class_of(manager)));
  }
  Flow flow = Flow::Next;
  const Object* raised = in.exceptions.attempt([&] { flow = execute(in, statement[2]); }, may_catch);
  const Value swallows =
      call(in, *exit, {manager, raised ? Value(raised->type) : Value(), raised ? Value(raised) : Value(), Value()});
  if (raised && !is_true(in, swallows)) throw Raise{raised};
  return raised ? Flow::Next : flow;
}

}  // namespace shapeproof::python
