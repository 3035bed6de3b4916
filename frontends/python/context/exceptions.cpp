#include "exceptions.h"

#include "evaluator.h"
#include "gaps.h"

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

}  // namespace

Value Exceptions::make(Name type, Value argument) {
  // A handler may search the message for Python's words, and ours differ. Only report_uncaught gets to read them.
  const auto* words = type != "KeyError"_n ? argument.as<Str>() : nullptr;
  if (words && !words->text.bytes.empty() && in_.stack.is_catching()) {
    argument = in_.heap.make_unknown("Python's wording of an error is not modelled", {.is_text = true});
    in_.heap.store(*argument.object(), "_wording"_n, words);
  }
  return in_.evaluator.call(in_.evaluator.builtin(type), {argument});
}

bool Exceptions::is_a(const Object* exception, const char* type) {
  return exception->type->derives_from(in_.evaluator.builtin(Name(type)).as<Class>());
}

void Exceptions::fail(const char* type, Text message, Tags causes) {
  if (in_.frame().is_modelled() && in_.frame().handlers == 0) {
    const Unknown* cause = in_.heap.make_unknown("this call is not modelled with these arguments");
    in_.heap.set(*cause, &Object::tags, causes | in_.stack.control());
    in_.gaps.give_up(cause);
  }
  raise(make(Name(type), in_.heap.make_str(std::move(message))), causes);
}

void Exceptions::refuse(Value culprit, const std::string& complaint) {
  const Class* type = in_.heap.class_of(culprit);
  const std::string message = "a value of type '" + type->name + "' " + complaint;
  const bool is_certain = type->is_builtin ? !culprit.as<Class>() : type->is_complete("_"_n);
  is_certain ? fail("TypeError", message, culprit.tags())
             : in_.gaps.give_up("this use of " + (type->name.starts_with('_') ? "the value" : "a " + type->name) +
                                " is not modelled");
  throw Halt{};
}

void Exceptions::raise(Value exception, Tags causes) {
  if (in_.gaps.known(exception).as<Class>()) exception = in_.gaps.known(in_.evaluator.call(exception, {}));
  if (!exception.object() || !is_a(exception.object(), "BaseException"))
    fail("TypeError", "exceptions must derive from BaseException");
  in_.budget.spend(kStepsPerDetour);
  if (const Object* handled = in_.stack.handled(); handled && handled != exception.object())
    in_.heap.store(*exception.object(), "__context__"_n, handled);
  origins_.try_emplace(exception.object(), in_.stack.site(), causes | in_.stack.control(), std::nullopt,
                       in_.gaps.recent_guess());
  throw Raise{exception.object()};
}

void Exceptions::raise(const ir::Finding& failure) {
  const ir::Call& op = in_.builder.program().call_of(failure.operation);
  const Object* exception = make(Name(class_for(op.name, failure.problem)),
                                 in_.heap.make_unknown("PyTorch's wording of an error is not modelled"))
                                .object();
  raise_from(exception, {op.site, failure.causes, failure});
}

void Exceptions::raise_from(const Object* exception, Origin origin) {
  origins_.insert({exception, std::move(origin)});
  throw Raise{exception};
}

const Object* Exceptions::attempt(const std::function<void()>& body, bool may_catch) {
  const size_t first = in_.paths.count();
  const Object* raised = intercept(body, may_catch);
  const auto raises = [](const Path& path) { return path.flow == Flow::Raise; };
  if ((may_catch || raised) && std::ranges::any_of(in_.paths.since(first), raises))
    in_.gaps.give_up(
        in_.heap.make_unknown("whether this raises depends on data or chance", ir::Problem::DataDependent));
  return raised;
}

const Object* Exceptions::intercept(const std::function<void()>& body, bool may_catch) {
  Frame& frame = in_.frame();
  const size_t doubts_before = in_.gaps.doubt_count();
  const Deferred restore([&frame, outer = frame.handlers] { frame.handlers = outer; });
  frame.handlers += may_catch ? 1 : 0;
  const Object* raised = nullptr;
  try {
    body();
  } catch (const Raise& raise) {
    raised = raise.exception;
  }
  // Something that we passed over may have raised, so we cannot tell which way the run went.
  if (may_catch && in_.gaps.doubt_count() != doubts_before && !frame.is_modelled())
    throw Unfollowed{in_.gaps.last_doubt()};
  // No handler and no `finally` sees `os._exit`.
  if (raised && raised->attributes.find("_is_immediate"_n)) in_.evaluator.report_uncaught(raised);
  return raised;
}

}  // namespace shapeproof::python
