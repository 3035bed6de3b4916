#include "iteration.h"

#include "../context/decisions.h"
#include "../context/exceptions.h"
#include "../context/gaps.h"
#include "../flow/choices.h"
#include "../flow/junction.h"
#include "../imports/lazy_imports.h"
#include "attributes.h"
#include "calls.h"
#include "classes.h"
#include "iterators.h"
#include "mistakes.h"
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

}  // namespace

Value iterate(Context& in, Value iterable, bool is_plain) {
  if (in.gaps.known(iterable).as<Iterator>()) return iterable;
  if (!is_plain && !in.heap.class_of(iterable)->is_builtin) {
    if (const std::optional<Value> iterator = call_special(in, iterable, "__iter__"_n)) return in.gaps.known(*iterator);
  }
  in.lazy_imports.complete(iterable);
  if (const auto* sequence = iterable.as<Sequence>()) return iterate_sequence(in, *sequence);
  if (text_of(iterable)) return iterate(in, in.heap.make_sequence(in.types().list, characters_in(in, iterable)));
  if (const auto* dict = iterable.as<Dict>()) {
    std::vector<Value> items = dict->entries.keys();
    in.budget.spend(std::ssize(items));
    in.budget.pay_for_items(std::ssize(items));
    if (!dict->type->derives_from(in.types().dict) && !sort_as_cpython(items) && !in.frame().is_modelled())
      in.gaps.give_up("the order of a set of numbers is not modelled");
    return iterate_keys(in, *dict, std::move(items));
  }
  if (find_in_class(in, in.heap.class_of(iterable), "__getitem__"_n))
    return call(in, builtin(in, "_iterate_by_index"_n), {iterable});
  reject_type(in, iterable, "is not iterable");
}

Value advance(Context& in, Value iterator) {
  in.budget.spend(1);
  in.budget.check_stack();
  if (as_choice(iterator))
    return for_each_way(in, iterator, [&](Value one) { return advance(in, in.gaps.known(one)); });
  if (const auto* native = in.gaps.known(iterator).as<Iterator>()) {
    const Value item = native->step(in, *native);
    return item.as<Unknown>() && item.unknown()->may_not_exist ? in.gaps.known(item) : item;
  }
  const auto ask = [&] {
    const std::optional<Value> item = call_special(in, iterator, "__next__"_n);
    if (!item) in.exceptions.refuse(iterator, "is not an iterator");
    // A call that we lost track of may have ended the iteration.
    return item->as<Unknown>() && item->unknown()->is_reported ? in.gaps.known(*item) : *item;
  };
  return value_or_else(in, ask, "StopIteration", in.heap.end_of_items());
}

Cond has_item(Context& in, Value next) {
  return next.as<Unknown>() ? !where_it_is(next, in.heap.end_of_items()) : next.object() != in.heap.end_of_items();
}

std::optional<Value> next_item(Context& in, Value iterator) {
  const Value item = advance(in, iterator);
  return decide(in, has_item(in, item)) ? std::optional(narrowed(in, item)) : std::nullopt;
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
