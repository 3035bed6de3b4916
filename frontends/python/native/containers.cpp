// Primitives on sequences, mappings and iterators.
#include "../eval/containers.h"
#include "../context/decisions.h"
#include "../context/exceptions.h"
#include "../context/gaps.h"
#include "../eval/calls.h"
#include "../eval/iteration.h"
#include "../eval/numbers.h"
#include "../eval/subscripts.h"
#include "../imports/lazy_imports.h"
#include "host.h"

namespace shapeproof::python {
namespace {

Value append(In in, Args args) {
  const auto& list = expect<Sequence>(in, args[0]);
  in.budget.limit_items(std::ssize(list.items) + 1);
  in.heap.append(list, args[1]);
  return {};
}

/// Gives a new sequence its items, without spelling out a symbolic length.
Value fill(In in, Args args) {
  const auto& target = expect<Sequence>(in, args[0]);
  in.lazy_imports.complete(args[1]);
  const auto* source = args[1].as<Sequence>();
  const bool is_plain = source && source->type->is_modelled;
  if (is_plain) in.budget.pay_for_items(std::ssize(source->items));
  in.heap.set(target, &Sequence::items, is_plain ? source->items : collect(in, args[1]));
  in.heap.set(target, &Sequence::repeats, is_plain ? source->repeats : std::vector<Expr>{});
  in.heap.set(target, &Sequence::length, is_plain ? source->length : std::nullopt);
  in.heap.set(target, &Object::tags, args[1].tags());
  in.budget.spend(std::ssize(target.items));
  return args[0];
}

/// A sequence as pairs of an item and how often it occurs in a row.
Value runs(In in, Args args) {
  const auto& sequence = expect<Sequence>(in, args[0]);
  std::vector<Value> pairs;
  pairs.reserve(sequence.items.size());
  for (size_t at = 0; at < sequence.items.size(); ++at)
    pairs.emplace_back(in.heap.make_sequence(
        in.types().tuple, {sequence.items[at], sequence.repeats.empty() ? 1 : sequence.repeats[at]}));
  return in.heap.make_sequence(in.types().list, std::move(pairs));
}

Value iterate_batches(In in, Args args) {
  in.heap.set(expect<Sequence>(in, args[0]), &Sequence::makes_items, true);
  return iterate(in, args[0]);
}

Value iterate_outline(In in, Args args) {
  const auto& outline = expect<Sequence>(in, args[0]);
  if (std::ranges::none_of(outline.items, &Value::unknown)) return iterate(in, &outline);
  for (size_t at = 0; at < outline.items.size(); ++at) {
    if (const Unknown* cause = outline.items[at].unknown()) in.heap.replace(outline, at, cause);
  }
  const Iterator* iterator = in.heap.make_iterator({&outline}, [&in, &outline, at = size_t{0}](const Object*) mutable {
    in.gaps.known(outline.items.at(at));
    return std::optional(outline.items[at++]);
  });
  in.heap.set(*iterator, &Iterator::outline, &outline);
  return iterator;
}

Value entries(In in, Args args) {
  std::vector<Value> pairs;
  for (const auto& [key, value] : entries_of(in, args[0]))
    pairs.emplace_back(in.heap.make_sequence(in.types().tuple, {key, value}));
  return in.heap.make_sequence(in.types().list, std::move(pairs));
}

/// The batches behind a loader's new iterator, if their number is symbolic or large. Otherwise None.
Value batches_of(In /*in*/, Args args) {
  const auto* iterator = args[0].as<Iterator>();
  const Sequence* batches = iterator && iterator->progress == 0 ? iterator->sequence : nullptr;
  const auto is_few = [](Expr count) { return count.is_constant() && count.offset() <= 64; };
  return batches && batches->makes_items && !std::ranges::all_of(batches->repeats, is_few) ? Value(batches) : Value();
}

Value set_item(In in, Args args) {
  const auto* set = in.gaps.known(args[0]).as<Dict>();
  set ? insert(in, *set, args[1], args[2]) : set_item(in, args[0], args[1], args[2], true);
  return {};
}

Value delete_item(In in, Args args) {
  delete_item(in, args[0], args[1], true);
  return {};
}

Value next(In in, Args args) {
  if (const std::optional<Value> value = next_item(in, args[0])) return *value;
  if (args.size() < 2) in.exceptions.fail("StopIteration", "");
  return args[1];
}

/// Raises an exception inside a generator, and says whether it went on to yield.
Value throw_into(In in, Args args) { return Cond(next_item(in, args[0], args[1].object()).has_value()); }

Value count(In in, Args args) {
  constexpr int64_t kMaxUnrolled = 64;
  const Expr start = index_of(in, args[0]);
  const Expr step = index_of(in, args[1]);
  const Expr total = index_of(in, args[2]);
  return in.heap.make_iterator(
      {}, [&in, start, step, total, done = int64_t{0}](const Object*) mutable -> std::optional<Value> {
        if (!decide(in, total > done)) return std::nullopt;
        if (done == kMaxUnrolled && !in.builder.holds(total > done + 1) && !in.builder.holds(total == done + 1))
          in.gaps.give_up(
              in.heap.make_unknown("the sizes decide how often this loop runs, and it may be more than 64 times",
                                   ir::Problem::AnalysisLimit));
        return start + step * done++;
      });
}

// These two need no stack of their own, as a generator would, so they may be left unfinished at no cost.
Value mapped(In in, Args args) {
  const Value function = args[0];
  const Value source = iterate(in, args[1]);
  return in.heap.make_iterator({function, source}, [&in, function, source](const Object*) -> std::optional<Value> {
    const std::optional<Value> item = next_item(in, source);
    return item ? std::optional(call(in, function, {*item})) : std::nullopt;
  });
}

Value zipped(In in, Args args) {
  std::vector<Value> sources;
  sources.reserve(args.size());
  for (const Value& iterable : args.positional) sources.push_back(iterate(in, iterable));
  return in.heap.make_iterator(sources, [&in, sources](const Object*) -> std::optional<Value> {
    std::vector<Value> row;
    for (const Value& source : sources) {
      const std::optional<Value> item = next_item(in, source);
      if (!item) return std::nullopt;
      row.push_back(*item);
    }
    return row.empty() ? std::nullopt : std::optional<Value>(in.heap.make_sequence(in.types().tuple, std::move(row)));
  });
}

constexpr auto kContainerPrimitives = std::to_array<Primitive>({
    {"append", 2, append, kAny},
    {"batches_of", 1, batches_of},
    {"contains", 2, [](In in, Args args) { return contains(in, args[0], args[1], true); }},
    {"count", 3, count},
    {"delete_item", 2, delete_item, kAny},
    {"entries", 1, entries},
    {"fill", 2, [](In in, Args args) { return fill(in, {{args[0], in.gaps.known(args[1])}}); }, kAny},
    {"item", 2, [](In in, Args args) { return get_item(in, args[0], args[1], true); }},
    {"iter", 1,
     [](In in, Args args) {
       return args.size() == 1 ? iterate(in, args[0]) : in.heap.make_unknown("iter() with a sentinel is not modelled");
     }},
    {"iter_batches", 1, iterate_batches},
    {"iter_outline", 1, iterate_outline},
    {"len", 1, [](In in, Args args) { return length_of(in, args[0]); }, kAny},
    {"mapped", 2, mapped},
    {"next", 1, next, kAny},
    {"own_iter", 1, [](In in, Args args) { return iterate(in, args[0], true); }},
    {"own_len", 1, [](In in, Args args) { return length_of(in, args[0], true); }},
    {"runs", 1, runs},
    {"set_item", 3, set_item, kAny},
    {"throw", 2, throw_into},
    {"zipped", 0, zipped},
});

}  // namespace

std::span<const Primitive> container_primitives() { return kContainerPrimitives; }

}  // namespace shapeproof::python
