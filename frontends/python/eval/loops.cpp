#include "loops.h"

#include "../context/exceptions.h"
#include "../context/gaps.h"
#include "../context/variables.h"
#include "../flow/choices.h"
#include "../flow/generators.h"
#include "../flow/junction.h"
#include "../flow/loop.h"
#include "../flow/reach.h"
#include "assignments.h"
#include "attributes.h"
#include "calls.h"
#include "containers.h"
#include "expressions.h"
#include "iteration.h"
#include "iterators.h"
#include "operators.h"
#include "statements.h"
#include "tables.h"

namespace shapeproof::python {
namespace {

class WhileLoop final : public Loop {
 public:
  WhileLoop(Context& in, const Node& statement) : in_(in), statement_(statement) {}

  Cond goes_on() override { return test(in_, statement_[0]); }
  Flow run_body() override { return execute(in_, statement_[1]); }
  Outlook outlook() override { return {}; }

 private:
  Context& in_;
  const Node& statement_;
};

class ForLoop final : public Loop {
 public:
  ForLoop(Context& in, const Node& statement, Value iterator) : in_(in), statement_(statement), iterator_(iterator) {}

  Cond goes_on() override {
    in_.frame().at = &statement_;
    item_ = advance(in_, iterator_);
    return has_item(in_, item_);
  }
  Flow run_body() override {
    if (!in_.frame().resumption) assign(in_, statement_[0], narrowed(in_, item_));
    return execute(in_, statement_[2]);
  }
  Outlook outlook() override { return outlook_of(iterator_); }

 private:
  Context& in_;
  const Node& statement_;
  Value iterator_;
  Value item_;
};

/// A generator that only a loop holds is closed when the loop is left, which runs its `finally`.
void close_if_dropped(Context& in, const Node& written, Value iterator) {
  const Value maker = written.kind == Syntax::Call ? peek(in, in.frame().scope, written[0]) : Value();
  if (is_users(maker) && maker.as<Function>()->code->is_generator && !iterator.unknown())
    call(in, get_attribute(in, iterator, "close"_n), {});
}

/// The body runs for each known item, and once for all that an unknown one stands for.
Flow run_outlined(Context& in, const Node& loop, const Sequence& outline) {
  const Unknown* cause = nullptr;
  const Junction junction(in);
  for (const Value& item : outline.items) {
    assign(in, loop[0], item);
    const Flow flow = meet(
        in, [&] { return execute(in, loop[2]); }, [](Flow end) { return end == Flow::Continue ? Flow::Next : end; });
    if (item.unknown()) cause = in.gaps.use(item.unknown()).unknown();
    if (!junction.waiting().empty())
      in.gaps.give_up(cause ? cause : std::ranges::find_if(outline.items, &Value::unknown)->unknown());
    if (flow != Flow::Next && cause) in.gaps.give_up(cause);
    if (flow != Flow::Next) return flow == Flow::Break ? Flow::Next : flow;
    if (item.unknown()) for_each_bound_name(loop[2], [&](Name name) { set_variable(in, name, cause); });
  }
  return execute(in, loop[3]);
}

/// A progress bar repeats a literal text a number of times that is dear to work out, and makes no difference.
bool only_draws_on_console(Context& in, const Node& loop, Value iterator) {
  const Value total = iterator.as<Iterator>() ? iterator.as<Iterator>()->part("<total>"_n) : Value();
  if (!total.integer() || !is_variable(*total.integer()) || loop[0].kind != Syntax::Name) return false;
  const Node& body = loop[2].kind == Syntax::Block && loop[2].kids.size() == 1 ? loop[2][0] : loop[2];
  if (body.kind != Syntax::Call || body.kids.size() != 2 || body[1].kind != Syntax::String) return false;
  if (body[0].kind != Syntax::Attribute || body[0].name != "write"_n) return false;
  const Value stream = peek(in, in.frame().scope, body[0][0]);
  return stream.as<Object>() && stream.object()->type->attributes.find("_is_console"_n) &&
         !stream.object()->attributes.find("write"_n);
}

Flow run_over(Context& in, const Node& statement, Value iterator, bool is_resumed) {
  Frame& frame = in.frame();
  // What a comprehension collects would be of the wrong length.
  const Sequence* outline = outline_of(iterator);
  if (outline && !frame.is_modelled() && !frame.collected && !frame.generator)
    return run_outlined(in, statement, *outline);
  ForLoop loop(in, statement, iterator);
  const Flow flow = run_loop(in, statement, loop, is_resumed);
  if (flow != Flow::Yield && Generators::is_generator(iterator)) close_if_dropped(in, statement[1], iterator);
  return flow;
}

}  // namespace

Flow run_while(Context& in, const Node& statement) {
  const std::optional<size_t> part = in.frame().take_turn();
  if (part == 2) return execute(in, statement[2]);
  WhileLoop loop(in, statement);
  return run_loop(in, statement, loop, part.has_value());
}

Flow run_for(Context& in, const Node& statement) {
  if (const std::optional<size_t> part = in.frame().take_turn())
    return part == 2 ? run_over(in, statement, in.generators.kept(statement), true) : execute(in, statement[3]);
  const Value iterator =
      for_each_way(in, evaluate(in, statement[1]), [&](Value iterable) { return iterate(in, iterable); });
  if (only_draws_on_console(in, statement, iterator)) {
    set_variable(in, statement[0].name,
                 in.heap.make_unknown("how often a progress bar repeats its text is not followed"));
    return execute(in, statement[3]);
  }
  in.generators.keep(statement, iterator);
  return run_over(in, statement, iterator, false);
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
