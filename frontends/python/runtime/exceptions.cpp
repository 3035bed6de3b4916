// Raising, catching and reporting exceptions.
#include "interpreter.h"
#include "quota.h"

namespace shapeproof::python {
namespace {

/// The class of the exception that PyTorch raises where a rule fails. For most, that depends on where it checks.
const char* class_for(const std::string& op, ir::Problem problem) {
  using ir::Problem;
  if (problem == Problem::FailedRequirement) return "AssertionError";
  if (problem == Problem::IndexOutOfRange && (op == "aten.select" || op == "aten.embedding")) return "IndexError";
  const bool is_checked_elsewhere = op == "aten.index" || op.ends_with("_norm") ||
                                    op.find("loss") != std::string::npos || op.find("entropy") != std::string::npos;
  const bool is_mismatch =
      problem == Problem::BroadcastMismatch || problem == Problem::SizeMismatch || problem == Problem::ReshapeMismatch;
  return is_mismatch && !is_checked_elsewhere ? "RuntimeError" : "_TorchError";
}

/// Whether a function's body may return something true.
bool may_return_truth(const Node& node) {
  if (node.kind != Syntax::Return) return std::ranges::any_of(node.kids, may_return_truth);
  return node.kids.empty() || (node[0].kind != Syntax::None && (node[0].kind != Syntax::Bool || node[0].integer != 0));
}

}  // namespace

bool Interpreter::is_a(Object* exception, const char* type) {
  return exception->type->derives_from(builtin(Name(type)).as<Class>());
}

bool Interpreter::is_catching() const {
  const Frame* frame = frame_;
  while (frame && (frame->handlers == 0 || frame->is_library())) frame = frame->caller;
  return frame != nullptr;
}

void Interpreter::fail(const char* type, Text message, Tags causes) {
  if (frame_->is_library() && frame_->handlers == 0) {
    Unknown* cause = make_unknown("our model of this call does not cover these arguments (" + message.bytes + ")");
    cause->tags = causes | control();
    give_up(cause);
  }
  raise(call(builtin(Name(type)), {make_str(std::move(message))}), causes);
}

void Interpreter::refuse(Value culprit, const std::string& complaint) {
  Class* type = class_of(culprit);
  const std::string message = "a value of type '" + type->name + "' " + complaint;
  const bool is_certain = type->is_builtin ? !culprit.as<Class>() : is_complete(type, "_"_n);
  is_certain ? fail("TypeError", message, culprit.tags()) : give_up(message + " in our model");
  throw Halt{};
}

void Interpreter::raise(Value exception, Tags causes) {
  if (known(exception).as<Class>()) exception = known(call(exception, {}));
  if (!exception.object() || !is_a(exception.object(), "BaseException"))
    fail("TypeError", "exceptions must derive from BaseException");
  spend(kStepsPerDetour);
  Unknown* guess = guess_.operators == builder_.program().operations.size() ? guess_.subject : nullptr;
  origins_.try_emplace(exception.object(), site(), causes | control(), std::nullopt, guess);
  throw Raise{exception.object()};
}

void Interpreter::raise(const ir::Finding& failure) {
  const ir::Call& op = builder_.program().call_of(failure.operation);
  Object* exception = call(builtin(Name(class_for(op.name, failure.problem))),
                           {make_unknown("PyTorch's wording of an error is not modelled")})
                          .object();
  origins_.try_emplace(exception, op.site, failure.causes, failure);
  throw Raise{exception};
}

void Interpreter::raise_in_place_of(Object* exception, Object* original) {
  origins_.try_emplace(exception, origins_.at(original));
  throw Raise{exception};
}

/// True too if the status is unknown, which is then a gap.
bool Interpreter::ends_in_success(Object* exception) {
  bool fails = !is_a(exception, "SystemExit");
  follow([&] { fails = fails || is_true(call(builtin("_is_failing_status"_n), {attribute(exception, "code"_n)})); });
  return !fails;
}

void Interpreter::report(Object* exception) {
  const Origin& origin = origins_.at(exception);
  if (origin.failure) builder_.fail_with(*origin.failure);
  if (ends_in_success(exception)) throw Halt{};
  Value words;
  follow([&] { words = to_text(exception, false); });
  const bool is_assertion = exception->type == builtin("AssertionError"_n).object();
  Text text{is_assertion ? "" : exception->type->name};
  if (const auto* str = words.as<Str>(); str && !(str->text.bytes.empty() && str->text.holes.empty()))
    (text += {is_assertion ? "" : ": "}) += str->text;
  if (text.bytes.empty() && text.holes.empty()) text.bytes = "an assertion fails";
  builder_.define(std::make_shared<ir::Call>("raise", origin.site, ir::Dialect::Torch), {}, 0,
                  [] { return std::vector<ir::Value>{}; });
  const bool is_lack = is_a(exception, "KeyError") || is_a(exception, "AttributeError") || is_a(exception, "NameError");
  if (origin.guess || (is_lack && origin.site.is_installed && !unread_.empty())) {
    const std::string doubt =
        "this raises " + exception->type->name + ", unless a module that was not read prevents it";
    builder_.unsure_if(true, ir::Problem::Unsupported, {"{}", {origin.guess ? origin.guess->reason : doubt}});
    throw Halt{};
  }
  builder_.fail_with({.problem = is_assertion ? ir::Problem::FailedRequirement : ir::Problem::Exception,
                      .operation = static_cast<ir::OperationId>(builder_.program().operations.size() - 1),
                      .message = text.message(),
                      .causes = origin.causes});
}

void Interpreter::run_assert(const Node& statement) {
  if (is_true(evaluate(statement[0]))) return;
  const Value message =
      statement[1].is_missing() ? make_str("`" + statement.text + "` does not hold") : evaluate(statement[1]);
  frame_->at = &statement;
  raise(call(builtin("AssertionError"_n), {message}));
}

Object* Interpreter::attempt(const std::function<void()>& body, bool may_catch) {
  Frame& frame = *frame_;
  const size_t doubts_before = doubts_;
  const Deferred restore([&frame, outer = frame.handlers] { frame.handlers = outer; });
  frame.handlers += may_catch ? 1 : 0;
  Object* raised = nullptr;
  try {
    body();
  } catch (const Raise& raise) {
    raised = raise.exception;
  }
  // Something that we passed over may have raised, so we cannot tell which way the run went.
  if (may_catch && doubts_ != doubts_before && !frame.is_library()) throw Unfollowed{last_doubt_};
  // No handler and no `finally` sees `os._exit`.
  if (raised && raised->attributes.find("_is_immediate"_n)) report(raised);
  return raised;
}

Interpreter::Flow Interpreter::run_handlers(const Node& handlers, Object* exception) {
  for (const Node& handler : handlers.kids) {
    if (!handler[1].is_missing() && !is_true(call(builtin("_handles"_n), {exception, evaluate(handler[1])}))) continue;
    if (!handler[0].is_missing()) assign(handler[0], exception);
    Frame& frame = *frame_;
    const Deferred restore([&frame, outer = std::exchange(frame.handling, exception)] { frame.handling = outer; });
    frame.control |= origins_.at(exception).causes;
    const Flow flow = run(handler[2]);
    if (handler[0].kind == Syntax::Name) frame.scope->attributes.erase(handler[0].name);
    return flow;
  }
  throw Raise{exception};
}

Interpreter::Flow Interpreter::run_try(const Node& statement) {
  Flow flow = Flow::Next;
  const auto without_finally = [&] {
    Object* raised = attempt([&] { flow = run(statement[0]); }, !statement[1].kids.empty());
    if (raised || flow == Flow::Next) flow = raised ? run_handlers(statement[1], raised) : run(statement[2]);
  };
  if (statement[3].is_missing()) {
    without_finally();
    return flow;
  }
  Object* pending = attempt(without_finally, may_jump(statement[3]));
  if (const Flow last = run(statement[3]); last != Flow::Next) return last;
  if (pending) throw Raise{pending};
  return flow;
}

Interpreter::Flow Interpreter::run_with(const Node& statement) {
  const Value manager = known(evaluate(statement[1]));
  const std::optional<Value> exit = find_in_class(class_of(manager), "__exit__"_n);
  const Deferred restore([this, count = hints_.size()] { hints_.resize(std::min(count, hints_.size())); });
  const std::optional<Value> entered = exit ? call_special(manager, "__enter__"_n) : std::nullopt;
  if (!entered) refuse(manager, "is not a context manager");
  if (!statement[0].is_missing()) assign(statement[0], *entered);

  const auto* function = exit->as<Function>();
  bool may_catch = !function || may_return_truth(function->code->body);
  if (function && function->module->source->is_library) {
    const std::optional<Value> declared = find_in_class(class_of(manager), "_may_catch"_n);
    may_catch = declared && is_true(bind(*declared, &manager, class_of(manager)));
  }
  Flow flow = Flow::Next;
  Object* raised = attempt([&] { flow = run(statement[2]); }, may_catch);
  const Value swallows =
      call(*exit, {manager, raised ? Value(raised->type) : Value(), raised ? Value(raised) : Value(), Value()});
  if (raised && !is_true(swallows)) throw Raise{raised};
  return raised ? Flow::Next : flow;
}

}  // namespace shapeproof::python
