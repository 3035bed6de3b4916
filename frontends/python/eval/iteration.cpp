#include "iteration.h"

#include "../context/decisions.h"
#include "../context/exceptions.h"
#include "../context/gaps.h"
#include "../imports/lazy_imports.h"
#include "attributes.h"
#include "calls.h"
#include "classes.h"
#include "containers.h"
#include "text.h"

namespace shapeproof::python {
namespace {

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

Value copy_of(Context& in, Value value) {
  in.budget.check_stack();
  const Object* original = value.object();
  const bool is_data = value.as<Sequence>() || value.as<Dict>() || value.as<Tensor>() ||
                       (value.as<Object>() && !original->type->is_modelled);
  if (!is_data || value.unknown()) return value;
  const Value copy = allocate(in, original->type);
  for (const auto& [name, member] : original->attributes.entries())
    in.heap.store(*copy.object(), name, copy_of(in, member));
  if (const auto* tensor = copy.as<Tensor>()) in.heap.set(*tensor, &Tensor::id, value.as<Tensor>()->id);
  if (const auto* sequence = copy.as<Sequence>()) {
    in.budget.pay_for_items(std::ssize(value.as<Sequence>()->items));
    for (const Value& item : value.as<Sequence>()->items) in.heap.append(*sequence, copy_of(in, item));
    in.heap.set(*sequence, &Sequence::repeats, value.as<Sequence>()->repeats);
  }
  if (const auto* dict = copy.as<Dict>()) {
    for (const auto& [key, item] : value.as<Dict>()->entries) insert(in, *dict, key, copy_of(in, item));
  }
  return copy;
}

Value iterate_sequence(Context& in, const Sequence* sequence) {
  // A run of repeats may be spelled out between two steps, so the plain position is kept too.
  auto advance = [&in, sequence, given = size_t{0}, at = size_t{0},
                  done = int64_t{0}](const Object*) mutable -> std::optional<Value> {
    for (; at < sequence->repeats.size() && !decide(in, sequence->repeats[at] > done++); ++at) done = 0;
    if (sequence->repeats.empty()) std::tie(at, done) = std::pair(given, 1);
    if (at >= sequence->items.size()) return std::nullopt;
    ++given;
    return drawn(in, sequence->items[at], sequence->makes_items);
  };
  const Iterator* iterator = in.heap.make_iterator({sequence}, std::move(advance));
  in.heap.set(*iterator, &Iterator::sequence, sequence);
  return iterator;
}

}  // namespace

Value drawn(Context& in, Value item, bool is_made) { return is_made ? copy_of(in, call(in, item, {})) : item; }

Value iterate(Context& in, Value iterable, bool is_plain) {
  if (in.gaps.known(iterable).as<Iterator>()) return iterable;
  if (!is_plain && !in.heap.class_of(iterable)->is_builtin) {
    if (const std::optional<Value> iterator = call_special(in, iterable, "__iter__"_n)) return in.gaps.known(*iterator);
  }
  in.lazy_imports.complete(iterable);
  if (const auto* sequence = iterable.as<Sequence>()) return iterate_sequence(in, sequence);
  if (text_of(iterable)) return iterate(in, in.heap.make_sequence(in.types().list, characters_in(in, iterable)));
  std::vector<Value> items;
  if (const auto* dict = iterable.as<Dict>()) {
    for (const auto& [key, value] : dict->entries) items.push_back(key);
    in.budget.spend(std::ssize(items));
    in.budget.pay_for_items(std::ssize(items));
    if (dict->type->derives_from(in.types().set) && !sort_as_cpython(items) && !in.frame().is_modelled())
      in.gaps.give_up("the order of a set of numbers is not modelled");
    return in.heap.make_iterator({iterable},
                                 [&in, dict, items, at = size_t{0}](const Object*) mutable -> std::optional<Value> {
                                   if (dict->entries.size() != items.size())
                                     in.exceptions.fail("RuntimeError", "dictionary changed size during iteration");
                                   if (at == items.size() && dict->rest) in.gaps.give_up(dict->rest);
                                   return at < items.size() ? std::optional(items[at++]) : std::nullopt;
                                 });
  }
  if (find_in_class(in, in.heap.class_of(iterable), "__getitem__"_n))
    return call(in, builtin(in, "_iterate_by_index"_n), {iterable});
  in.exceptions.refuse(iterable, "is not iterable");
}

std::optional<Value> next_item(Context& in, Value iterator, const Object* exception) {
  in.budget.spend(1);
  in.budget.check_stack();
  if (const auto* native = in.gaps.known(iterator).as<Iterator>()) {
    for (const Value& held : native->holds) in.gaps.known(held);
    return in.heap.advance(*native, exception);
  }
  std::optional<Value> value;
  const Object* raised = in.exceptions.attempt([&] { value = call_special(in, iterator, "__next__"_n); }, false);
  if (raised && !in.exceptions.is_a(raised, "StopIteration")) throw Raise{raised};
  if (!raised && !value) in.exceptions.refuse(iterator, "is not an iterator");
  // A call that we lost track of may have ended the iteration.
  return value ? std::optional(in.gaps.known(*value)) : std::nullopt;
}

std::vector<Value> collect(Context& in, Value iterable) {
  in.lazy_imports.complete(in.gaps.known(iterable));
  if (const auto* sequence = iterable.as<Sequence>(); sequence && sequence->type->is_modelled) {
    in.budget.pay_for_items(std::ssize(items_of(in, *sequence)));
    return sequence->items;
  }
  std::vector<Value> items;
  const Value iterator = iterate(in, iterable);
  while (const std::optional<Value> value = next_item(in, iterator)) {
    items.push_back(*value);
    in.budget.limit_items(std::ssize(items));
  }
  in.budget.pay_for_items(std::ssize(items));
  return items;
}

}  // namespace shapeproof::python
