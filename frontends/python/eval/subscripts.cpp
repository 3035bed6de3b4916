#include "subscripts.h"

#include <fmt/format.h>

#include "../context/decisions.h"
#include "../context/exceptions.h"
#include "../context/gaps.h"
#include "../flow/effects.h"
#include "../flow/likeness.h"
#include "../imports/lazy_imports.h"
#include "attributes.h"
#include "calls.h"
#include "classes.h"
#include "containers.h"
#include "formatting.h"
#include "iteration.h"
#include "mistakes.h"
#include "numbers.h"
#include "tables.h"
#include "text.h"

namespace shapeproof::python {
namespace {

/// A shortcut for the commonest slices, whose bounds are literals and whose step is left out.
std::optional<std::vector<size_t>> constant_slice(const Object& slice, int64_t size) {
  const auto bound = [&](Name name, int64_t absent) -> std::optional<int64_t> {
    const Value& stated = *slice.attributes.find(name);
    if (stated.is_none()) return absent;
    if (!stated.integer() || !stated.integer()->is_constant() || !stated.tags().is_empty()) return std::nullopt;
    const int64_t at = stated.integer()->offset();
    return std::clamp<int64_t>(at < 0 ? at + size : at, 0, size);
  };
  if (slice.attributes.entries().size() != 3 || !slice.attributes.find("step"_n)->is_none()) return std::nullopt;
  const std::optional<int64_t> start = bound("start"_n, 0);
  const std::optional<int64_t> stop = bound("stop"_n, size);
  if (!start || !stop) return std::nullopt;
  std::vector<size_t> positions;
  for (int64_t at = *start; at < *stop; ++at) positions.push_back(static_cast<size_t>(at));
  return positions;
}

/// Counted from the start.
Expr checked_index(Context& in, const Sequence& sequence, Value index) {
  const Expr stated = index_of(in, index);
  const Expr count = sequence.repeats.empty() ? std::ssize(sequence.items) : *length_of(in, &sequence, true).integer();
  if (!decide(in, stated >= -count && stated < count)) {
    Text message{"index "};
    message += to_text(in, stated, false).as<Str>()->text;
    message += {fmt::format(" is out of range for a {} of ", sequence.type->name)};
    in.exceptions.fail("IndexError", message += to_text(in, count, false).as<Str>()->text, sequence.tags);
  }
  return in.builder.choose(stated < 0, stated + count, stated);
}

size_t position_in(Context& in, const Sequence& list, Value index) {
  return static_cast<size_t>(fix(in, checked_index(in, list, index)));
}

bool is_slice(Context& in, Value index) {
  return index.object() && index.object()->type == builtin(in, "slice"_n).object();
}

std::optional<std::vector<size_t>> slice_positions(Context& in, Value index, size_t size) {
  if (!is_slice(in, index)) return std::nullopt;
  if (std::optional<std::vector<size_t>> positions = constant_slice(*index.object(), static_cast<int64_t>(size)))
    return positions;
  const std::vector<Value> bounds =
      collect(in, call(in, get_attribute(in, index, "indices"_n), {Expr(static_cast<int64_t>(size))}));
  const int64_t stop = fix(in, index_of(in, bounds.at(1)));
  const int64_t step = fix(in, index_of(in, bounds.at(2)));
  std::vector<size_t> positions;
  for (Wide at = fix(in, index_of(in, bounds[0])); step > 0 ? at < stop : at > stop; at += step)
    positions.push_back(static_cast<size_t>(at));
  return positions;
}

Value sequence_item(Context& in, const Sequence& sequence, Value index) {
  if (!is_slice(in, index)) {
    const Expr position = checked_index(in, sequence, index);
    if (!sequence.repeats.empty()) return item_among_runs(in, sequence, position);
    return is_variable(position) ? item_at(in, sequence.items, position) : sequence.items.at(fix(in, position));
  }
  // A slice of a torch.Size is one too.
  const Class* plain = sequence.type->derives_from(in.types().tuple) ? in.types().tuple : in.types().list;
  const Class* type = sequence.type->is_modelled ? sequence.type : plain;
  if (const Sequence* part = symbolic_slice(in, sequence, *index.object(), type)) return part;
  const size_t size = items_of(in, sequence).size();
  const std::vector<size_t> positions = slice_positions(in, index, size).value_or(std::vector<size_t>{});
  if (sequence.items.size() != size) in.gaps.give_up("a list changes while it is sliced");
  in.budget.pay_for_items(std::ssize(positions));
  std::vector<Value> part;
  part.reserve(positions.size());
  for (const size_t at : positions) part.push_back(sequence.items[at]);
  return in.heap.make_sequence(type, std::move(part), sequence.tags);
}

Value text_item(Context& in, Value text, Value index) {
  if (!is_slice(in, index)) return character_at(in, text, index_of(in, index));
  const auto bound = [&](Name name) { return get_attribute(in, index, name); };
  if (bound("step"_n).is_none()) return text_slice(in, text, bound("start"_n), bound("stop"_n));
  TextView view(in, text);
  view.split_digits();
  in.budget.pay_for_text(view.bytes().size(), Pass::Split);
  std::vector<size_t> starts;
  for (size_t offset = 0; offset < view.bytes().size(); offset = view.after(offset)) starts.push_back(offset);
  Text picked;
  for (const size_t at : slice_positions(in, index, starts.size()).value_or(std::vector<size_t>{}))
    picked += view.cut(starts[at], view.after(starts[at]));
  return view.make(std::move(picked));
}

/// `list[int]` and the like, in aliases and base classes.
Value class_item(Context& in, Value container, Value index) {
  const auto* type = container.as<Class>();
  if (const auto found =
          type->type != in.types().type ? call_special(in, container, "__getitem__"_n, {index}) : std::nullopt)
    return *found;
  const std::optional<Value> hook = find_in_class(in, type, "__class_getitem__"_n);
  const auto is_plain_class = [&](const Class* base) {
    return base == in.types().object || (!base->is_modelled && !base->is_builtin);
  };
  if (!hook && type != in.types().object && std::ranges::all_of(type->mro, is_plain_class))
    in.exceptions.fail("TypeError", "the class " + type->name + " cannot be subscripted");
  if (hook) return call(in, bind_member(in, *hook, hook->as<Function>() ? &container : nullptr, type), {index});
  const Source& source = *in.frame().module->source;
  return source.is_embedded && !source.is_standard ? container : call(in, builtin(in, "_alias"_n), {container, index});
}

}  // namespace

Value get_item(Context& in, Value container, Value index, bool is_plain) {
  if (description_of(container)) return ask_description(in, container, "__getitem__", index);
  if (is_unknown_text(container) && is_slice(in, index)) return container;
  if (container.unknown())
    return container.as<Unknown>() && !is_unknown_text(container) && index.as<Class>()
               ? container
               : in.gaps.use(container.unknown());
  if (container.as<Class>()) return class_item(in, container, index);
  if (!is_plain && !in.heap.class_of(container)->is_builtin) {
    if (const std::optional<Value> found = call_special(in, container, "__getitem__"_n, {index})) return *found;
  }
  if (index.unknown()) return in.gaps.use(index.unknown());
  in.lazy_imports.complete(container, &index);
  if (const auto* sequence = container.as<Sequence>()) return sequence_item(in, *sequence, index);
  if (const auto* dict = container.as<Dict>(); dict && dict->type->derives_from(in.types().dict)) {
    if (const std::optional<Value> value = value_at(in, *dict, index)) return *value;
    if (dict->rest) return dict->rest;
    if (const std::optional<Value> fallback = call_special(in, container, "__missing__"_n, {index})) return *fallback;
    if (in.frame().is_modelled() && dict->type->is_builtin && !is_plain)
      in.exceptions.fail("KeyError", index.as<Str>() ? index.as<Str>()->text : Text{"a missing key"}, index.tags());
    in.exceptions.raise(in.exceptions.make("KeyError"_n, index), dict->tags | index.tags());
  }
  if (container.is_numpy()) return call(in, get_attribute(in, container, "__getitem__"_n), {index});
  if (!text_of(container)) in.exceptions.refuse(container, "cannot be indexed");
  return text_item(in, container, index);
}

void set_item(Context& in, Value container, Value index, Value value, bool is_plain) {
  if (const Unknown* unknown = container.unknown()) return in.effects.lose({value}, in.gaps.use(unknown).unknown());
  if (!is_plain && !in.heap.class_of(container)->is_builtin &&
      call_special(in, container, "__setitem__"_n, {index, value}))
    return;
  if (in.heap.class_of(container)->derives_from(in.types().dict))
    return insert(in, *container.as<Dict>(), index, value);
  if (!in.heap.class_of(container)->derives_from(in.types().list))
    in.exceptions.refuse(container, "does not support item assignment");
  const Sequence& list = *container.as<Sequence>();
  const std::vector<Value>& items = items_of(in, list);
  const auto positions = slice_positions(in, in.gaps.known(index), items.size());
  if (!positions) return in.heap.replace(list, position_in(in, list, index), value);
  const size_t size = items.size();
  const std::vector<Value> values = collect(in, value);
  if (items.size() != size) in.gaps.give_up("a list changes while it is sliced");
  if (const Value step = get_attribute(in, index, "step"_n); !step.is_none() && !decide(in, index_of(in, step) == 1)) {
    if (values.size() != positions->size())
      reject(in, "ValueError",
             fmt::format("a slice of {} items with a step cannot take {}", positions->size(), values.size()));
    for (size_t at = 0; at < values.size(); ++at) in.heap.replace(list, (*positions)[at], values[at]);
    return;
  }
  in.budget.limit_items(std::ssize(items) + std::ssize(values) - std::ssize(*positions));
  const int64_t start = fix(
      in,
      index_of(in, get_item(in, call(in, get_attribute(in, index, "indices"_n), {Expr(std::ssize(items))}), Expr(0))));
  in.heap.splice(list, start, std::ssize(*positions), values);
  in.budget.spend(std::ssize(values) + (std::ssize(items) - start) / 8);
}

void delete_item(Context& in, Value container, Value index, bool is_plain) {
  if (!is_plain && !in.heap.class_of(in.gaps.known(container))->is_builtin &&
      call_special(in, container, "__delitem__"_n, {index}))
    return;
  if (const auto* dict = container.as<Dict>()) {
    if (!is_plain && !dict->type->derives_from(in.types().dict))
      in.exceptions.refuse(container, "does not support item deletion");
    if (erase_key(in, *dict, index)) return;
    if (dict->rest) in.gaps.give_up(dict->rest);
    in.exceptions.raise(in.exceptions.make("KeyError"_n, index), dict->tags);
  }
  if (!in.heap.class_of(container)->derives_from(in.types().list))
    in.exceptions.refuse(container, "does not support item deletion");
  const Sequence& list = *container.as<Sequence>();
  const std::vector<Value>& items = items_of(in, list);
  std::optional<std::vector<size_t>> positions = slice_positions(in, in.gaps.known(index), items.size());
  if (!positions) positions = {position_in(in, list, index)};
  std::ranges::sort(*positions, std::greater());
  if (!positions->empty() && positions->front() - positions->back() + 1 == positions->size()) {
    in.budget.spend(static_cast<int64_t>(items.size() - positions->back()) / 8);
    return in.heap.splice(list, static_cast<int64_t>(positions->back()), std::ssize(*positions), {});
  }
  for (const size_t at : *positions) {
    in.budget.spend(static_cast<int64_t>(items.size() - at) / 8);
    in.heap.splice(list, static_cast<int64_t>(at), 1, {});
  }
}

}  // namespace shapeproof::python
