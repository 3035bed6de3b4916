// Starting a run, and what every part of it needs.
#include "interpreter.h"

#include "quota.h"

namespace shapeproof::python {
namespace {

// Of the thread's 8 MiB.
constexpr ptrdiff_t kUsableStack = ptrdiff_t{3} << 20;

}  // namespace

Interpreter::Interpreter(ir::Builder& builder, Sources& sources, Host& host, std::vector<const Primitive*> primitives)
    : builder_(builder), sources_(sources), host_(host), primitives_(std::move(primitives)) {
  make_builtin_types();
}

// Suspended generators unwind through code that still uses the other members.
Interpreter::~Interpreter() { generators_.clear(); }

void Interpreter::run_main(const Source& script, int64_t& budget) {
  stack_end_ = static_cast<const char*>(__builtin_frame_address(0)) - kUsableStack;
  Module* main = make_module("__main__", script);
  Frame outermost{main, main};
  const Entered entered(*this, outermost);
  // Findings need an operator to stand at.
  mark("start");
  steps_left_ = budget;
  const Deferred settle([&] {
    budget = steps_left_;
    if (!unread_.empty())
      builder_.program().assumptions.emplace_back("the library modules that are not used change nothing");
  });
  try {
    builtins_ = import("builtins").as<Module>();
    Object* uncaught = attempt([&] { follow([&] { run(script.body); }); }, false);
    if (uncaught) report(uncaught);
  } catch (const Halt&) {
    return;
  }
}

void Interpreter::halt() {
  mark("step");
  builder_.unsure_if(true, ir::Problem::AnalysisLimit, {"stopped here, after the whole budget of steps"});
  throw Halt{};
}

void Interpreter::give_up_on_nesting() {
  give_up(make_unknown("the calls or the values nest too deeply", ir::Problem::AnalysisLimit));
}

Str* Interpreter::make_str(Text text) {
  pay_for_copy(*this, text);
  auto* str = make<Str>(types_.str);
  str->text = std::move(text);
  return str;
}

Sequence* Interpreter::make_sequence(Class* type, std::vector<Value> items) {
  spend(std::ssize(items));
  auto* sequence = make<Sequence>(type);
  sequence->items = std::move(items);
  return sequence;
}

Value Interpreter::make_float(const Real& real, Tags tags) {
  if (const std::optional<double> constant = real.known()) return Float{*constant, nullptr, tags};
  spend(std::ssize(real.steps()));
  return Float{0, &reals_.emplace_back(real), tags};
}

bool Interpreter::decide(Cond condition) {
  frame_->control |= condition.tags();
  builder_.program().causes |= condition.tags();
  return condition.node() ? builder_.branch(condition) : condition.is_true();
}

int64_t Interpreter::fix(Expr size) {
  frame_->control |= size.tags();
  builder_.program().causes |= size.tags();
  return builder_.fix(size);
}

Tags Interpreter::control() const {
  Tags all;
  for (const Frame* frame = frame_; frame; frame = frame->is_library() ? frame->caller : nullptr) all |= frame->control;
  return all;
}

void Interpreter::mark(const char* name) {
  builder_.define(std::make_shared<ir::Call>(name, site(), ir::Dialect::Torch), {}, 0,
                  [] { return std::vector<ir::Value>{}; });
}

}  // namespace shapeproof::python
