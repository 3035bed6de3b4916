// Iterators, for loops, generators and comprehensions.
#include "../syntax/unicode.h"
#include "interpreter.h"
#include "quota.h"

namespace shapeproof::python {
namespace {

constexpr size_t kMaxLiveGenerators = 1024;
// A loop usually settles in its second iteration, once its variables exist.
constexpr int64_t kSettlingIterations = 4;
constexpr int64_t kMaxUnrolled = 64;

/// CPython keeps a set's small integers in order. Strings come in an order that no program may rely on.
bool sort_as_cpython(std::vector<Value>& members) {
  const auto is_small = [](const Value& member) {
    return member.integer() && member.integer()->bounds().within({0, 7});
  };
  if (!std::ranges::all_of(members, is_small))
    return members.size() == 1 || std::ranges::none_of(members, &Value::is_number);
  std::ranges::sort(members, {}, [](const Value& member) { return member.integer()->bounds().lo; });
  return true;
}

}  // namespace

Iterator* Interpreter::make_iterator(std::vector<Value> holds, std::function<std::optional<Value>(Object*)> advance) {
  auto* iterator = make<Iterator>(types_.iterator);
  iterator->holds = std::move(holds);
  iterator->advance = std::move(advance);
  return iterator;
}

Value Interpreter::copy_of(Value value) {
  check_stack();
  Object* original = value.object();
  const bool is_data = value.as<Sequence>() || value.as<Dict>() || value.as<Tensor>() ||
                       (value.as<Object>() && !original->type->is_library);
  if (!is_data || value.unknown()) return value;
  const Value copy = allocate(original->type);
  for (const auto& [name, member] : original->attributes.entries())
    copy.object()->attributes.set(name, copy_of(member));
  if (auto* tensor = copy.as<Tensor>()) tensor->id = value.as<Tensor>()->id;
  if (auto* sequence = copy.as<Sequence>()) {
    pay_for_items(*this, std::ssize(value.as<Sequence>()->items));
    for (const Value& item : value.as<Sequence>()->items) sequence->items.push_back(copy_of(item));
    sequence->repeats = value.as<Sequence>()->repeats;
  }
  if (auto* dict = copy.as<Dict>()) {
    for (const auto& [key, item] : value.as<Dict>()->entries) insert(*dict, key, copy_of(item));
  }
  return copy;
}

Value Interpreter::drawn(Value item, bool is_made) { return is_made ? copy_of(call(item, {})) : item; }

Value Interpreter::iterate_sequence(Sequence* sequence) {
  // A run of repeats may be spelled out between two steps, so the plain position is kept too.
  auto advance = [this, sequence, given = size_t{0}, at = size_t{0},
                  done = int64_t{0}](Object*) mutable -> std::optional<Value> {
    for (; at < sequence->repeats.size() && !decide(sequence->repeats[at] > done++); ++at) done = 0;
    if (sequence->repeats.empty()) std::tie(at, done) = std::pair(given, 1);
    if (at >= sequence->items.size()) return std::nullopt;
    ++given;
    return drawn(sequence->items[at], sequence->makes_items);
  };
  Iterator* iterator = make_iterator({sequence}, std::move(advance));
  iterator->sequence = sequence;
  return iterator;
}

Value Interpreter::iterate(Value iterable, bool is_plain) {
  if (known(iterable).as<Iterator>()) return iterable;
  if (!is_plain && !class_of(iterable)->is_builtin) {
    if (const std::optional<Value> iterator = call_special(iterable, "__iter__"_n)) return known(*iterator);
  }
  complete(iterable);
  if (auto* sequence = iterable.as<Sequence>()) return iterate_sequence(sequence);
  std::vector<Value> items;
  if (iterable.as<Str>()) {
    const std::vector<std::string_view> characters = characters_of(bytes_of(iterable));
    pay_for_items(*this, std::ssize(characters));
    for (const std::string_view character : characters) items.emplace_back(make_str(std::string(character)));
    return iterate(make_sequence(types_.list, std::move(items)));
  }
  if (const auto* dict = iterable.as<Dict>()) {
    for (const auto& [key, value] : dict->entries) items.push_back(key);
    spend(std::ssize(items));
    pay_for_items(*this, std::ssize(items));
    if (dict->type->derives_from(types_.set) && !sort_as_cpython(items) && !frame_->is_library())
      give_up("the order of a set of numbers is not modelled");
    return make_iterator({iterable}, [this, dict, items, at = size_t{0}](Object*) mutable -> std::optional<Value> {
      if (dict->entries.size() != items.size()) fail("RuntimeError", "dictionary changed size during iteration");
      if (at == items.size() && dict->rest) give_up(dict->rest);
      return at < items.size() ? std::optional(items[at++]) : std::nullopt;
    });
  }
  if (find_in_class(class_of(iterable), "__getitem__"_n)) return call(builtin("_iterate_by_index"_n), {iterable});
  refuse(iterable, "is not iterable");
}

std::optional<Value> Interpreter::next(Value iterator, Object* exception) {
  spend(1);
  check_stack();
  if (auto* native = known(iterator).as<Iterator>()) {
    ++native->progress;
    for (const Value& held : native->holds) known(held);
    return native->advance(exception);
  }
  std::optional<Value> value;
  Object* raised = attempt([&] { value = call_special(iterator, "__next__"_n); }, false);
  if (raised && !is_a(raised, "StopIteration")) throw Raise{raised};
  if (!raised && !value) refuse(iterator, "is not an iterator");
  // A call that we lost track of may have ended the iteration.
  return value ? std::optional(known(*value)) : std::nullopt;
}

std::vector<Value> Interpreter::collect(Value iterable) {
  complete(known(iterable));
  if (auto* sequence = iterable.as<Sequence>(); sequence && sequence->type->is_library) {
    pay_for_items(*this, std::ssize(items_of(*sequence)));
    return sequence->items;
  }
  std::vector<Value> items;
  const Value iterator = iterate(iterable);
  while (const std::optional<Value> value = next(iterator)) {
    items.push_back(*value);
    limit_items(*this, std::ssize(items));
  }
  pay_for_items(*this, std::ssize(items));
  return items;
}

Interpreter::Flow Interpreter::run_for(const Node& loop) {
  const Value iterable = evaluate(loop[1]);
  const Value iterator = iterate(iterable);
  const Sequence* sequence =
      iterator.as<Iterator>() && !iterable.as<Iterator>() ? iterator.as<Iterator>()->sequence : nullptr;
  // What a comprehension collects would be of the wrong length.
  const Sequence* outline = iterator.as<Iterator>() ? iterator.as<Iterator>()->outline : nullptr;
  if (outline && iterator.as<Iterator>()->progress == 0 && !frame_->is_library() && !frame_->collected &&
      !frame_->generator)
    return run_outlined(loop, *outline);
  Flow flow = Flow::Next;
  const auto goes_on = [&] { return flow == Flow::Next || flow == Flow::Continue; };
  // What a generator yields is out of its sight, so it cannot tell that an iteration changed nothing.
  if (sequence && !sequence->repeats.empty() && !frame_->generator) {
    pay_for_items(*this, std::ssize(sequence->items));
    const std::vector<Value> items = sequence->items;
    const std::vector<Expr> repeats = sequence->repeats;
    for (size_t at = 0; at < items.size() && goes_on(); ++at)
      flow = run_repeats(loop, items[at], repeats[at], sequence->makes_items);
    if (sequence->lost || sequence->repeats.size() != repeats.size())
      give_up("a list of symbolic length changes while a loop goes through it");
  } else {
    for (std::optional<Value> value; goes_on() && (frame_->at = &loop, value = next(iterator));) {
      assign(loop[0], *value);
      flow = run(loop[2]);
    }
  }
  if (goes_on()) return run(loop[3]);
  close_if_dropped(loop[1], iterator);
  return flow == Flow::Break ? Flow::Next : flow;
}

/// The body runs for each known item, and once for all that an unknown one stands for.
Interpreter::Flow Interpreter::run_outlined(const Node& loop, const Sequence& outline) {
  Unknown* cause = nullptr;
  for (const Value& item : outline.items) {
    assign(loop[0], item);
    const Flow flow = run(loop[2]);
    if (item.unknown()) cause = use(item.unknown()).unknown();
    if (flow != Flow::Next && flow != Flow::Continue && cause) give_up(cause);
    if (flow == Flow::Break) return Flow::Next;
    if (flow == Flow::Return) return flow;
    if (item.unknown())
      for_each_bound_name(loop[2], [&](Name name) { scope_for(frame_->scope, name)->attributes.set(name, cause); });
  }
  return run(loop[3]);
}

/// A generator that only a loop holds is closed when the loop is left, which runs its `finally`.
void Interpreter::close_if_dropped(const Node& written, Value iterator) {
  const Value maker = written.kind == Syntax::Call ? peek(frame_->scope, written[0]) : Value();
  if (!is_users(maker) || !maker.as<Function>()->code->is_generator || iterator.unknown()) return;
  attempt([&] { next(iterator, call(builtin("GeneratorExit"_n), {}).object()); }, false);
}

/// The state in which the next iteration would start.
std::string Interpreter::next_fingerprint(const Node& loop, Value item) {
  Namespace& variables = frame_->scope->attributes;
  const Deferred restore([&variables, saved = variables] { variables = saved; });
  assign(loop[0], item);
  return fingerprint(loop[2]);
}

/// Once an iteration leaves the state as it found it, so will all the others on the same item.
Interpreter::Flow Interpreter::run_repeats(const Node& loop, Value item, Expr count, bool is_made) {
  Sequence* collected = frame_->collected;
  for (int64_t done = 0; decide(count > done); ++done) {
    if (done == kMaxUnrolled && !count.known())
      give_up(make_unknown("each iteration of this loop differs, and the sizes decide how many there are",
                           ir::Problem::AnalysisLimit));
    frame_->at = &loop;
    assign(loop[0], drawn(item, is_made));
    const size_t opaque_before = builder_.program().opaque_origins.size();
    const bool may_settle = done < kSettlingIterations && !(count <= done + 1).is_true();
    const std::string before = may_settle ? fingerprint(loop[2]) : "";
    const size_t size_before = collected ? collected->items.size() : 0;
    if (const Flow flow = run(loop[2]); flow == Flow::Break || flow == Flow::Return) return flow;
    if (!may_settle || next_fingerprint(loop, drawn(item, is_made)) != before) continue;
    if (!collected || collected->items.size() == size_before) break;
    // The repeats would be one object, so it must be one that nobody changes.
    const Value& made = collected->items.back();
    if (collected->items.size() > size_before + 1 ||
        (made.object() && !made.as<Str>() && !made.as<Tensor>() && made.object() != item.object()))
      continue;
    // What chance or data decided may differ next time.
    if (builder_.program().opaque_origins.size() != opaque_before) continue;
    if (auto* tensor = made.as<Tensor>(); tensor && tensor != item.object()) tensor->stands_for_many = true;
    collected->repeats.resize(collected->items.size(), 1);
    collected->repeats.back() = collected->repeats.back() * (count - done);
    break;
  }
  return Flow::Next;
}

Value Interpreter::run_comprehension(const Node& generator, Name type) {
  Arguments arguments{{evaluate(generator[0])}};
  Function* function = make_function(generator);
  if (type.is_empty()) return run_function(*function, arguments);
  Sequence* items = make_sequence(types_.list, {});
  items->tags = arguments[0].tags();
  run_function(*function, arguments, items);
  if (type == "list"_n) return items;
  auto* dict = make<Dict>(type == "set"_n ? types_.set : types_.dict);
  for (const Value& entry : items_of(*items)) {
    type == "set"_n ? insert(*dict, entry, {})
                    : insert(*dict, entry.as<Sequence>()->items[0], entry.as<Sequence>()->items[1]);
  }
  return dict;
}

Value Interpreter::start_generator(Function& function, Scope* scope) {
  spend(16);
  Generator& generator = generators_.emplace_back(Frame{function.module, scope});
  generator.frame.generator = &generator;
  if (!scope->attributes.entries().empty()) generator.frame.self = scope->attributes.entries()[0].second;
  Iterator* iterator = make_iterator({&function, scope}, [this, &generator, &function](Object* exception) {
    return resume(generator, *function.code, exception);
  });
  iterator->release = [this, &generator] {
    if (!generator.coroutine) return;
    const Entered entered(*this, generator.frame);
    generator.coroutine.reset();
    --live_generators_;
  };
  return iterator;
}

std::optional<Value> Interpreter::resume(Generator& generator, const Code& code, Object* exception) {
  if (!std::exchange(generator.has_started, true)) {
    if (++live_generators_ > kMaxLiveGenerators)
      give_up(make_unknown("too many generators are unfinished", ir::Problem::AnalysisLimit));
    generator.coroutine = std::make_unique<Coroutine>([this, &code] { run(code.body); });
  }
  if (!generator.coroutine) return std::nullopt;
  if (generator.coroutine->is_running()) fail("ValueError", "generator already executing");
  generator.thrown = exception;
  bool is_suspended = false;
  const Entered entered(*this, generator.frame);
  const Deferred leave([&, outer = std::exchange(stack_end_, generator.coroutine->stack_end())] {
    stack_end_ = outer;
    if (is_suspended) return;
    generator.coroutine.reset();
    --live_generators_;
  });
  is_suspended = generator.coroutine->resume();
  return is_suspended ? std::optional(generator.yielded) : std::nullopt;
}

void Interpreter::yield(Value value) {
  if (Sequence* collected = frame_->collected) {
    limit_items(*this, std::ssize(collected->items) + 1);
    collected->items.push_back(value);
    if (!collected->repeats.empty()) collected->repeats.emplace_back(1);
    return;
  }
  Generator* generator = frame_->generator;
  if (!generator) give_up("`yield` outside a function is not supported");
  generator->yielded = value;
  generator->coroutine->suspend();
  if (generator->thrown) throw Raise{generator->thrown};
}

}  // namespace shapeproof::python
