// Primitives on iterators and generators.
#include "../eval/iterators.h"
#include "../eval/attributes.h"
#include "../eval/calls.h"
#include "../eval/iteration.h"
#include "../eval/numbers.h"
#include "../eval/tables.h"
#include "../flow/choices.h"
#include "../flow/generators.h"
#include "../flow/invariant.h"
#include "host.h"

namespace shapeproof::python {
namespace {

/// The item that an iterator gave, or else `fallback`, or else StopIteration.
Value item_or_stop(In in, Value iterator, Value next, const Value* fallback) {
  const auto stop = [&] {
    if (fallback) return *fallback;
    const Value result = Generators::is_generator(iterator) ? Generators::result_of(*iterator.as<Iterator>()) : Value();
    const Value type = builtin(in, "StopIteration"_n);
    in.exceptions.raise(result.is_none() ? type : call(in, type, {result}));
  };
  return either(in, has_item(in, next), [&] { return narrowed(in, next); }, stop);
}

Value next_of(In in, Args args) {
  return item_or_stop(in, args[0], advance(in, args[0]), args.size() > 1 ? &args[1] : nullptr);
}

Value resume_generator(In in, Args args) {
  if (!Generators::is_generator(in.gaps.known(args[0]))) in.exceptions.refuse(args[0], "is no generator");
  const Value next = in.generators.resume(*args[0].as<Iterator>(), args[1], in.gaps.known(args[2]).object());
  return item_or_stop(in, args[0], next, nullptr);
}

Value iterate_any(In in, Args args) {
  return args.size() == 1 ? iterate(in, args[0]) : call(in, builtin(in, "_iterate_until"_n), {args[0], args[1]});
}

Value iterate_known_items(In in, Args args) {
  const auto& outline = expect<Sequence>(in, args[0]);
  if (std::ranges::none_of(outline.items, &Value::unknown)) return iterate(in, &outline);
  for (size_t at = 0; at < outline.items.size(); ++at) {
    if (const Unknown* cause = outline.items[at].unknown()) in.heap.replace(outline, at, cause);
  }
  return iterate_outline(in, outline);
}

Value list_any_item(In in, Args args) {
  const auto& list = expect<Sequence>(in, args[0]);
  const std::optional<Value> integer = any_integer(in, list.items);
  return in.heap.make_sequence(in.types().list, {integer ? *integer : any_item_of(in, list)});
}

Value count_up(In in, Args args) {
  return iterate_count(in, index_of(in, args[0]), index_of(in, args[1]), index_of(in, args[2]));
}

Value zip_all(In in, Args args) {
  std::vector<Value> sources;
  sources.reserve(args.size());
  for (const Value& iterable : args.positional) sources.push_back(iterate(in, iterable));
  return iterate_zipped(in, std::move(sources));
}

constexpr auto kIteratorPrimitives = std::to_array<Primitive>({
    {"any_item", 1, list_any_item},
    {"count", 3, count_up},
    {"iter", 1, iterate_any},
    {"iter_outline", 1, iterate_known_items},
    {"mapped", 2, [](In in, Args args) { return iterate_mapped(in, args[0], iterate(in, args[1])); }},
    {"next", 1, next_of, kAny},
    {"own_iter", 1, [](In in, Args args) { return iterate(in, args[0], true); }},
    {"resume", 3, resume_generator, kAny},
    {"zipped", 0, zip_all},
});

}  // namespace

std::span<const Primitive> iterator_primitives() { return kIteratorPrimitives; }

}  // namespace shapeproof::python
