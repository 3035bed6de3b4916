// Primitives on sequences and mappings.
#include "../eval/containers.h"
#include "../context/decisions.h"
#include "../context/exceptions.h"
#include "../context/gaps.h"
#include "../eval/attributes.h"
#include "../eval/calls.h"
#include "../eval/iteration.h"
#include "../eval/iterators.h"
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
/// Whether the sizes decide how many items an iterator has left, among too many numbers to make a case of each.
bool is_open_ended(Value iterable) {
  constexpr int64_t kMostSpelledOut = 1000;
  const std::optional<Expr> most = iterable.as<Iterator>() ? outlook_of(iterable).most : std::nullopt;
  return most && most->bounds().hi - most->bounds().lo > kMostSpelledOut;
}

Value fill(In in, Args args) {
  // A loop can leap over them.
  if (is_open_ended(args[1]))
    return fill(in, {{args[0], in.gaps.known(call(in, builtin(in, "_listed"_n), {args[1]}))}});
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
  for (size_t at = 0; at < sequence.items.size(); ++at) {
    const Expr count = sequence.repeats.empty() ? 1 : sequence.repeats[at];
    pairs.emplace_back(in.heap.make_sequence(in.types().tuple, {sequence.items[at], count.also_from(sequence.tags)}));
  }
  return in.heap.make_sequence(in.types().list, std::move(pairs));
}

Value entries(In in, Args args) {
  std::vector<Value> pairs;
  for (const auto& [key, value] : entries_of(in, args[0]))
    pairs.emplace_back(in.heap.make_sequence(in.types().tuple, {key, value}));
  return in.heap.make_sequence(in.types().list, std::move(pairs));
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

constexpr auto kContainerPrimitives = std::to_array<Primitive>({
    {"append", 2, append, kAny},
    {"contains", 2, [](In in, Args args) { return contains(in, args[0], args[1], true); }},
    {"delete_item", 2, delete_item, kAny},
    {"entries", 1, entries},
    {"fill", 2, [](In in, Args args) { return fill(in, {{args[0], in.gaps.known(args[1])}}); }, kAny},
    {"item", 2, [](In in, Args args) { return get_item(in, args[0], args[1], true); }},
    {"len", 1, [](In in, Args args) { return length_of(in, args[0]); }, kAny},
    {"own_len", 1, [](In in, Args args) { return length_of(in, args[0], true); }},
    {"runs", 1, runs},
    {"set_item", 3, set_item, kAny},
});

}  // namespace

std::span<const Primitive> container_primitives() { return kContainerPrimitives; }

}  // namespace shapeproof::python
