#include "generators.h"

#include "../context/evaluator.h"
#include "branches.h"
#include "choices.h"
#include "junction.h"
#include "reach.h"

namespace shapeproof::python {
namespace {

// A position is one of these, or else the number of a stop.
constexpr int64_t kNotStarted = -1;
constexpr int64_t kRunning = -2;
constexpr int64_t kEnded = -3;

Value next_of_generator(Context& in, const Iterator& generator) { return in.generators.resume(generator); }

bool holds_statements(Syntax kind) {
  return kind == Syntax::Block || kind == Syntax::If || kind == Syntax::While || kind == Syntax::For ||
         kind == Syntax::Try || kind == Syntax::Handler || kind == Syntax::With;
}

/// The first kid that is a statement, and not part of the header.
size_t first_statement(Syntax kind) {
  if (kind == Syntax::For || kind == Syntax::With || kind == Syntax::Handler) return 2;
  return kind == Syntax::If || kind == Syntax::While ? 1 : 0;
}

}  // namespace

const Node* yield_of(const Node& statement) {
  const bool has_value =
      statement.kind == Syntax::Assign || statement.kind == Syntax::Augment || statement.kind == Syntax::Return;
  const Node& value = has_value ? statement.kids.back() : statement;
  return value.kind == Syntax::Yield || value.kind == Syntax::YieldFrom ? &value : nullptr;
}

void Generators::find_stops(const Node& statement, std::vector<size_t>& route, Stops& stops) {
  const size_t count = stops.routes.size();
  if (yield_of(statement)) {
    stops.numbers.emplace(&statement, count);
    stops.routes.push_back(route);
  }
  for (size_t kid = first_statement(statement.kind); holds_statements(statement.kind) && kid < statement.kids.size();
       ++kid) {
    route.push_back(kid);
    find_stops(statement[kid], route, stops);
    route.pop_back();
  }
  if (stops.routes.size() > count)
    stops.keepers.emplace(&statement, Name("<kept " + std::to_string(route.size()) + ">"));
}

const Generators::Stops& Generators::stops_of(const Code& code) {
  const auto [entry, is_new] = stops_.try_emplace(&code);
  std::vector<size_t> route;
  if (is_new) find_stops(code.body, route, entry->second);
  return entry->second;
}

Value Generators::start(const Function& function, const Scope* scope) {
  return in_.heap.make_iterator(
      next_of_generator, {{"<position>"_n, Expr(kNotStarted)}, {"<scope>"_n, scope}, {"<function>"_n, &function}});
}

bool Generators::is_generator(Value value) {
  return value.as<Iterator>() && value.as<Iterator>()->step == next_of_generator;
}

Value Generators::result_of(const Iterator& generator) {
  const Value* result = generator.attributes.find("<result>"_n);
  return result ? *result : Value();
}

Value Generators::resume(const Iterator& generator, Value sent, const Object* thrown) {
  const Expr position = *in_.gaps.known(generator.part("<position>"_n)).integer();
  if (position.is_constant()) return run_from(generator, position.offset(), sent, thrown);
  // Paths on which it stopped at different places have been merged. Widening may also guess places that it lacks.
  const Code& code = *in_.gaps.known(generator.part("<function>"_n)).as<Function>()->code;
  if (!position.bounds().within({kEnded, std::ssize(stops_of(code).routes) - 1}))
    in_.gaps.give_up("where this generator stopped is not followed");
  const std::function<Value(int64_t)> from = [&](int64_t least) {
    if (least >= position.bounds().hi) return run_from(generator, least, sent, thrown);
    return either(
        in_, position != kRunning && position == least, [&] { return run_from(generator, least, sent, thrown); },
        [&] { return from(least + 1); });
  };
  return from(narrow(position.bounds().lo));
}

Value Generators::run_from(const Iterator& generator, int64_t position, Value sent, const Object* thrown) {
  const auto move_to = [&](int64_t place) { in_.heap.store(generator, "<position>"_n, Expr(place)); };
  if (position == kRunning) in_.exceptions.fail("ValueError", "generator already executing");
  if (position == kNotStarted && !sent.is_none())
    in_.exceptions.raise(
        in_.exceptions.make("TypeError"_n, in_.heap.make_str("can't send non-None value to a just-started generator")));
  if (position == kEnded || (position == kNotStarted && thrown)) {
    move_to(kEnded);
    in_.heap.erase(generator, "<result>"_n);
    if (thrown) in_.exceptions.raise(thrown);
    return in_.heap.end_of_items();
  }

  const auto* function = in_.gaps.known(generator.part("<function>"_n)).as<Function>();
  const auto* scope = in_.gaps.known(generator.part("<scope>"_n)).as<Scope>();
  Frame frame{function->module, scope};
  frame.generator = &generator;
  if (!scope->attributes.entries().empty()) frame.self = scope->attributes.entries()[0].second;
  if (position != kNotStarted)
    frame.resumption = {stops_of(*function->code).routes.at(static_cast<size_t>(position)), sent, thrown};
  move_to(kRunning);
  const auto entered = in_.stack.enter(frame);
  const auto finish = [&](Flow flow, const Object* raised) {
    move_to(kEnded);
    if (raised && in_.exceptions.is_a(raised, "StopIteration"))
      in_.exceptions.raise(in_.exceptions.make("RuntimeError"_n, in_.heap.make_str("generator raised StopIteration")));
    if (raised) throw Raise{raised};
    if (flow == Flow::Return && !frame.result.is_none()) in_.heap.store(generator, "<result>"_n, frame.result);
    frame.result = in_.heap.end_of_items();
    return Flow::Yield;
  };
  const Unknown* cause = in_.gaps.follow(
      [&] { run_then(in_, [&] { return in_.evaluator.execute(function->code->body); }, false, finish); });
  if (!cause) return frame.result;
  in_.heap.set(generator, &Object::lost, cause);
  throw Unfollowed{cause};
}

Flow Generators::suspend(const Node& statement, Value item) {
  Frame& frame = in_.frame();
  const Stops& stops = stops_of(*frame.scope->code);
  const int64_t position = stops.numbers.at(&statement);
  in_.heap.store(*frame.generator, "<position>"_n, Expr(position));
  const bool is_projects = !frame.module->source->is_embedded && !frame.module->source->is_installed;
  if (is_projects && has_cleanup(frame.scope->code->body, stops.routes[static_cast<size_t>(position)]))
    with_cleanup_.insert(frame.generator);
  frame.result = item;
  return Flow::Yield;
}

/// Whether leaving from the end of a route runs a `finally`, or an `__exit__` of the user's.
bool Generators::has_cleanup(const Node& statement, std::span<const size_t> route) {
  if (route.empty()) return false;
  if (statement.kind == Syntax::Try && !statement.kids.back().is_missing()) return true;
  if (statement.kind == Syntax::With) {
    const Value manager = in_.frame().generator->part(stops_of(*in_.frame().scope->code).keepers.at(&statement));
    const std::optional<Value> exit = in_.evaluator.find_in_class(in_.heap.class_of(manager), "__exit__"_n);
    if (exit && is_users(*exit)) return true;
  }
  return has_cleanup(statement[route.front()], route.subspan(1));
}

bool Generators::is_any_dropped(const Module& script) {
  const auto is_stopped = [](const Object* generator) {
    const Expr* position = generator->attributes.find("<position>"_n)->integer();
    return !generator->lost && position && position->bounds().hi >= 0;
  };
  if (std::ranges::none_of(with_cleanup_, is_stopped)) return false;
  std::set<const Object*> held;
  for (std::vector<const Object*> pending{&script}; !pending.empty();) {
    const Object* next = pending.back();
    pending.pop_back();
    if (next && held.insert(next).second)
      for_each_reference(in_, *next, [&](Value inner) { pending.push_back(inner.object()); });
  }
  return std::ranges::any_of(with_cleanup_, [&](const Object* one) { return is_stopped(one) && !held.contains(one); });
}

void Generators::keep(const Node& statement, Value value) {
  const Frame& frame = in_.frame();
  if (!frame.generator) return;
  const std::map<const Node*, Name>& keepers = stops_of(*frame.scope->code).keepers;
  if (const auto found = keepers.find(&statement); found != keepers.end())
    in_.heap.store(*frame.generator, found->second, value);
}

Value Generators::kept(const Node& statement) {
  const Frame& frame = in_.frame();
  const Value value = narrowed(in_, frame.generator->part(stops_of(*frame.scope->code).keepers.at(&statement)));
  return value.as<Unknown>() ? in_.gaps.known(value) : value;
}

}  // namespace shapeproof::python
