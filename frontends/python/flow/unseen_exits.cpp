#include "unseen_exits.h"

#include <set>

#include "../context/evaluator.h"
#include "../context/gaps.h"
#include "callees.h"
#include "reach.h"

namespace shapeproof::python {
namespace {

/// Whether the argument of an exit is written as a message, or as a status other than 0.
bool is_failing_status(const Node& status) {
  constexpr int64_t kStatuses = 256;
  switch (status.kind) {
    case Syntax::Integer: return status.integer % kStatuses != 0;
    case Syntax::Unary: return status.op == Operator::Subtract && is_failing_status(status[0]);
    case Syntax::String:
    case Syntax::Joined: return true;
    case Syntax::Binary: return status[0].kind == Syntax::String;
    case Syntax::Call: return status[0].name == "format"_n;
    default: return false;
  }
}

/// Whether it may end the run with a status of 0, itself or in a function of the project's that it calls.
bool may_exit(Context& in, const Scope* scope, const Node& node, std::set<const Code*>& seen) {
  in.budget.spend(1);
  in.budget.check_stack();
  const auto does_inside = [&](Value callee) {
    const auto* function = callee.as<Method>() ? callee.as<Method>()->function.as<Function>() : callee.as<Function>();
    return function && !function->module->source->is_embedded && !function->module->source->is_installed &&
           seen.insert(function->code).second && may_exit(in, function->closure, function->code->body, seen);
  };
  if (node.kind == Syntax::Raise && node[0].kind == Syntax::Name && node[0].name == "SystemExit"_n) return true;
  if (node.kind == Syntax::Call) {
    const Value callee = peek(in, scope, node[0]);
    const bool is_exit = node[0].name == "SystemExit"_n || effect_of_callee(in, scope, node[0]) == Effect::Exits;
    if ((is_exit && (node.kids.size() == 1 || !is_failing_status(node[1]))) || does_inside(callee)) return true;
    const Class* type = callee.as<Class>() ? callee.as<Class>() : in.heap.class_of(callee);
    for (const Name entry : callee.as<Class>() ? std::vector{"__init__"_n} : std::vector{"__call__"_n, "forward"_n}) {
      const std::optional<Value> method = type->is_modelled ? std::nullopt : in.evaluator.find_in_class(type, entry);
      if (method && does_inside(*method)) return true;
    }
  }
  const bool runs_here = node.code && node.kind != Syntax::Function;
  return (runs_here && may_exit(in, scope, node.code->body, seen)) ||
         std::ranges::any_of(node.kids, [&](const Node& kid) { return may_exit(in, scope, kid, seen); });
}

}  // namespace

/// A failure after the statement would not be certain, so none is looked for.
void stop_if_may_exit(Context& in, const Node& statement, const Unknown* cause) {
  std::set<const Code*> seen;
  if (in.frame().module->source->is_installed || !may_exit(in, in.frame().scope, statement, seen)) return;
  in.gaps.report(cause);
  throw Halt{};
}

}  // namespace shapeproof::python
