#include "loops.h"

#include "../context/decisions.h"
#include "../context/exceptions.h"
#include "../context/gaps.h"
#include "../flow/reach.h"
#include "../flow/symbolic_loops.h"
#include "assignments.h"
#include "attributes.h"
#include "calls.h"
#include "containers.h"
#include "expressions.h"
#include "iteration.h"
#include "operators.h"
#include "statements.h"

namespace shapeproof::python {
namespace {

/// A generator that only a loop holds is closed when the loop is left, which runs its `finally`.
void close_if_dropped(Context& in, const Node& written, Value iterator) {
  const Value maker = written.kind == Syntax::Call ? peek(in, in.frame().scope, written[0]) : Value();
  if (!is_users(maker) || !maker.as<Function>()->code->is_generator || iterator.unknown()) return;
  in.exceptions.attempt([&] { next_item(in, iterator, call(in, builtin(in, "GeneratorExit"_n), {}).object()); }, false);
}

}  // namespace

Flow run_while(Context& in, const Node& loop) {
  while (is_true(in, evaluate(in, loop[0]))) {
    const Flow flow = execute(in, loop[1]);
    if (flow == Flow::Break) return Flow::Next;
    if (flow == Flow::Return) return flow;
  }
  return execute(in, loop[2]);
}

Flow run_for(Context& in, const Node& loop) {
  const Value iterable = evaluate(in, loop[1]);
  const Value iterator = iterate(in, iterable);
  const Sequence* sequence =
      iterator.as<Iterator>() && !iterable.as<Iterator>() ? iterator.as<Iterator>()->sequence : nullptr;
  // What a comprehension collects would be of the wrong length.
  const Sequence* outline = iterator.as<Iterator>() ? iterator.as<Iterator>()->outline : nullptr;
  if (outline && iterator.as<Iterator>()->progress == 0 && !in.frame().is_modelled() && !in.frame().collected &&
      !in.frame().generator)
    return run_outlined(in, loop, *outline);
  Flow flow = Flow::Next;
  const auto goes_on = [&] { return flow == Flow::Next || flow == Flow::Continue; };
  // What a generator yields is out of its sight, so it cannot tell that an iteration changed nothing.
  if (sequence && !sequence->repeats.empty() && !in.frame().generator) {
    in.budget.pay_for_items(std::ssize(sequence->items));
    const std::vector<Value> items = sequence->items;
    const std::vector<Expr> repeats = sequence->repeats;
    for (size_t at = 0; at < items.size() && goes_on(); ++at)
      flow = run_repeats(in, loop, items[at], repeats[at], [&] { return drawn(in, items[at], sequence->makes_items); });
    if (sequence->lost || sequence->repeats.size() != repeats.size())
      in.gaps.give_up("a list of symbolic length changes while a loop goes through it");
  } else {
    for (std::optional<Value> value; goes_on() && (in.frame().at = &loop, value = next_item(in, iterator));) {
      assign(in, loop[0], *value);
      flow = execute(in, loop[2]);
    }
  }
  if (goes_on()) return execute(in, loop[3]);
  close_if_dropped(in, loop[1], iterator);
  return flow == Flow::Break ? Flow::Next : flow;
}

Value run_comprehension(Context& in, const Node& generator, Name type) {
  Arguments arguments{{evaluate(in, generator[0])}};
  const Function* function = make_function(in, generator);
  if (type.is_empty()) return run_function(in, *function, arguments);
  const Sequence* items = in.heap.make_sequence(in.types().list, {}, arguments[0].tags());
  run_function(in, *function, arguments, items);
  if (type == "list"_n) return items;
  const auto* dict = in.heap.make<Dict>(type == "set"_n ? in.types().set : in.types().dict);
  for (const Value& entry : items_of(in, *items)) {
    type == "set"_n ? insert(in, *dict, entry, {})
                    : insert(in, *dict, entry.as<Sequence>()->items[0], entry.as<Sequence>()->items[1]);
  }
  return dict;
}

}  // namespace shapeproof::python
