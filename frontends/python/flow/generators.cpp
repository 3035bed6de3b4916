#include "generators.h"

#include "../context/evaluator.h"
#include "../context/exceptions.h"
#include "../context/gaps.h"

namespace shapeproof::python {
namespace {

constexpr size_t kMaxLiveGenerators = 1024;

}  // namespace

Value Generators::start(const Function& function, const Scope* scope) {
  in_.budget.spend(16);
  Generator& generator = generators_.emplace_back(Frame{function.module, scope});
  generator.frame.generator = &generator;
  if (!scope->attributes.entries().empty()) generator.frame.self = scope->attributes.entries()[0].second;
  const Iterator* iterator = in_.heap.make_iterator(
      {&function, scope},
      [this, &generator, &function](const Object* exception) { return resume(generator, *function.code, exception); });
  in_.heap.set(*iterator, &Iterator::release, [this, &generator] {
    if (!generator.coroutine) return;
    const auto entered = in_.stack.enter(generator.frame);
    generator.coroutine.reset();
    --live_count_;
  });
  return iterator;
}

std::optional<Value> Generators::resume(Generator& generator, const Code& code, const Object* exception) {
  if (!std::exchange(generator.has_started, true)) {
    if (++live_count_ > kMaxLiveGenerators)
      in_.gaps.give_up(in_.heap.make_unknown("too many generators are unfinished", ir::Problem::AnalysisLimit));
    generator.coroutine = std::make_unique<Coroutine>([this, &code] { in_.evaluator.execute(code.body); });
  }
  if (!generator.coroutine) return std::nullopt;
  if (generator.coroutine->is_running()) in_.exceptions.fail("ValueError", "generator already executing");
  generator.thrown = exception;
  bool is_suspended = false;
  const auto entered = in_.stack.enter(generator.frame);
  const Deferred leave([&, outer = in_.budget.switch_stack(generator.coroutine->stack_end())] {
    in_.budget.switch_stack(outer);
    if (is_suspended) return;
    generator.coroutine.reset();
    --live_count_;
  });
  is_suspended = generator.coroutine->resume();
  return is_suspended ? std::optional(generator.yielded) : std::nullopt;
}

void Generators::yield(Value value) {
  if (const Sequence* collected = in_.frame().collected) {
    in_.budget.limit_items(std::ssize(collected->items) + 1);
    return in_.heap.append(*collected, value);
  }
  Generator* generator = in_.frame().generator;
  if (!generator) in_.gaps.give_up("`yield` outside a function is not supported");
  generator->yielded = value;
  generator->coroutine->suspend();
  if (generator->thrown) throw Raise{generator->thrown};
}

}  // namespace shapeproof::python
