// What code that is passed over might have done to the run as a whole: ended it, or raised.
#include "interpreter.h"

namespace shapeproof::python {
namespace {

bool is_exit_name(Name name) { return name == "exit"_n || name == "quit"_n || name == "_exit"_n; }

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

}  // namespace

/// What a name or a chain of attributes holds, as far as that shows without running anything. Otherwise None.
Value Interpreter::peek(Scope* scope, const Node& node) {
  const Value* found = node.kind == Syntax::Name ? find_variable(scope, node.name) : nullptr;
  if (node.kind != Syntax::Attribute) return found ? *found : Value();
  const Value owner = peek(scope, node[0]);
  if (owner.as<Unknown>()) return owner;
  // Inside a method that has not been called, `self` has no value yet.
  Object* holder = owner.object() || !scope->is_class_body ? owner.object() : scope;
  if (const Value* own = holder ? holder->attributes.find(node.name) : nullptr) return *own;
  Class* type = owner.as<Class>() ? owner.as<Class>() : class_of(owner);
  return type->is_library ? Value() : find_in_class(type, node.name).value_or(Value());
}

/// Whether it may end the run with a status of 0, itself or in a function of the project's that it calls.
bool Interpreter::may_exit(Scope* scope, const Node& node, std::set<const Code*>& seen) {
  spend(1);
  check_stack();
  const auto does_inside = [&](Value callee) {
    const auto* function = callee.as<Method>() ? callee.as<Method>()->function.as<Function>() : callee.as<Function>();
    return function && !function->module->source->is_embedded && !function->module->source->is_installed &&
           seen.insert(function->code).second && may_exit(function->closure, function->code->body, seen);
  };
  if (node.kind == Syntax::Raise && node[0].kind == Syntax::Name && node[0].name == "SystemExit"_n) return true;
  if (node.kind == Syntax::Call) {
    const Value callee = peek(scope, node[0]);
    const Name name = callee.as<Function>() ? callee.as<Function>()->code->name : node[0].name;
    const bool is_exit = (is_exit_name(name) && !is_users(callee)) || name == "SystemExit"_n;
    if ((is_exit && (node.kids.size() == 1 || !is_failing_status(node[1]))) || does_inside(callee)) return true;
    Class* type = callee.as<Class>() ? callee.as<Class>() : class_of(callee);
    for (const Name entry : callee.as<Class>() ? std::vector{"__init__"_n} : std::vector{"__call__"_n, "forward"_n}) {
      const std::optional<Value> method = type->is_library ? std::nullopt : find_in_class(type, entry);
      if (method && does_inside(*method)) return true;
    }
  }
  const bool runs_here = node.code && node.kind != Syntax::Function;
  return (runs_here && may_exit(scope, node.code->body, seen)) ||
         std::ranges::any_of(node.kids, [&](const Node& kid) { return may_exit(scope, kid, seen); });
}

/// A failure after the statement would not be certain, so none is looked for.
void Interpreter::stop_if_may_exit(const Node& statement, Unknown* cause) {
  std::set<const Code*> seen;
  if (frame_->module->source->is_installed || !may_exit(frame_->scope, statement, seen)) return;
  report_gap(cause);
  throw Halt{};
}

/// argparse is not modelled, but a parser's `error` and `exit` are known not to return.
void Interpreter::stop_if_parser_exits(const Node& call, Unknown* callee) {
  const Node& method = call[0];
  if (method.kind != Syntax::Attribute || (method.name != "error"_n && method.name != "exit"_n)) return;
  // A logger that was made from the arguments is unknown for the same reason.
  const bool is_logger = !method[0].name.is_empty() && method[0].name.text().find("log") != std::string::npos;
  if (is_logger || callee->reason.find("argparse") == std::string::npos) return;
  report_gap(callee);
  throw Halt{};
}

/// False if it only defines names, says something, or uses what is harmless.
bool Interpreter::may_raise(const Node& node) {
  switch (node.kind) {
    case Syntax::Raise:
    case Syntax::Assert:
    case Syntax::Subscript:
    case Syntax::Delete: return true;
    case Syntax::Unsupported: return node.text != "async";
    case Syntax::Import:
    case Syntax::ImportFrom: return node.integer > 0 || sources_.is_projects(node.text);
    case Syntax::Annotation: return false;
    case Syntax::Call: {
      const Node* root = node.kids.data();
      while (root->kind == Syntax::Attribute) root = root->kids.data();
      const Value owner = peek(frame_->scope, *root);
      const bool says = root->name == "print"_n || root->name == "logging"_n || root->name == "warnings"_n ||
                        class_of(owner)->name == "Logger";
      if (!says && !owner.is_none() && !(owner.as<Unknown>() && owner.unknown()->is_harmless)) return true;
      break;
    }
    default: break;
  }
  return (node.code && node.kind != Syntax::Function && may_raise(node.code->body)) ||
         std::ranges::any_of(node.kids, [&](const Node& kid) { return may_raise(kid); });
}

}  // namespace shapeproof::python
