#include "containers.h"

#include <numeric>

#include "../context/decisions.h"
#include "../context/exceptions.h"
#include "../context/gaps.h"
#include "../flow/branches.h"
#include "../imports/lazy_imports.h"
#include "attributes.h"
#include "calls.h"
#include "classes.h"
#include "iteration.h"
#include "mistakes.h"
#include "numbers.h"
#include "operators.h"
#include "subscripts.h"
#include "text.h"

namespace shapeproof::python {
namespace {

std::vector<Expr> repeats_of(const Sequence& sequence) {
  return sequence.repeats.empty() ? std::vector<Expr>(sequence.items.size(), 1) : sequence.repeats;
}

/// Orders two sequences that are equal before a position.
Value order_from(Context& in, Operator op, const std::vector<Value>& left, const std::vector<Value>& right, size_t at) {
  in.budget.check_stack();
  for (; at < std::min(left.size(), right.size()); ++at) {
    in.budget.spend(1);
    const Value first = left[at];
    const Value second = right[at];
    const Cond is_equal = is_same_or_equal(in, first, second);
    const auto by_rest = [&] { return order_from(in, op, left, right, at + 1); };
    const auto by_these = [&] { return compare(in, op, first, second); };
    // A retry would not do: each comparison of floats that are not followed makes a new condition.
    if (is_equal.node()) return either(in, is_equal, by_rest, by_these);
    if (!decide(in, is_equal)) return by_these();
  }
  return compare_numbers(in, op, Expr(std::ssize(left)), Expr(std::ssize(right)));
}

}  // namespace

Cond is_same_or_equal(Context& in, Value a, Value b) {
  if (a.is_nan() && b.is_nan()) return truth_of(in, is_same(in, a, b));
  return a.object() && !a.unknown() && a.object() == b.object() ? Cond(true)
                                                                : truth_of(in, compare(in, Operator::Equal, a, b));
}

std::vector<std::pair<Value, Value>> entries_of(Context& in, Value mapping) {
  // CPython passes over a subclass's methods, unless it has an `__iter__` of its own, as OrderedDict has.
  const auto iterates_as_dict = [&](const Class* type) {
    return type->is_builtin || (!type->attributes.find("__iter__"_n) && type->name != "OrderedDict");
  };
  const Class* type = in.heap.class_of(in.gaps.known(mapping));
  const bool is_plain = type->derives_from(in.types().dict) && std::ranges::all_of(type->mro, iterates_as_dict);
  if (!is_plain && !find_attribute(in, mapping, "keys"_n)) reject_type(in, mapping, "is no mapping");
  const bool asks_for_items = !is_plain || type->is_modelled;
  if (const auto* dict = mapping.as<Dict>(); type == in.types().dict && !dict->rest) {
    in.lazy_imports.complete(mapping);
    in.budget.spend(std::ssize(dict->entries));
    return {dict->entries.begin(), dict->entries.end()};
  }
  std::vector<std::pair<Value, Value>> entries;
  for (const Value& key :
       collect(in, is_plain ? iterate(in, mapping, true) : call(in, get_attribute(in, mapping, "keys"_n), {})))
    entries.emplace_back(key, get_item(in, mapping, key, !asks_for_items));
  return entries;
}

Value length_of(Context& in, Value container, bool is_plain) {
  if (is_unknown_text(container)) {
    mark(in, "len");
    return in.builder.opaque(0, INT32_MAX);
  }
  if (container.unknown()) return in.gaps.use(container.unknown());
  if (!is_plain && !in.heap.class_of(container)->is_builtin) {
    if (const std::optional<Value> size = call_special(in, container, "__len__"_n)) {
      const Class* type = in.heap.class_of(container);
      if (!type->is_modelled && (size->real() || size->is_none()))
        reject(in, "TypeError", type->name + ".__len__() must return an integer", size->tags());
      if (!type->is_modelled && size->integer() && !decide(in, *size->integer() >= 0))
        reject(in, "ValueError", type->name + ".__len__() returns less than 0", size->tags());
      return *size;
    }
  }
  in.lazy_imports.complete(container);
  const Tags tags = container.tags();
  if (text_of(container)) return TextView(in, container).length();
  if (const auto* dict = container.as<Dict>())
    return dict->rest ? in.gaps.use(dict->rest) : Expr(std::ssize(dict->entries)).with_tags(tags);
  const auto* sequence = container.as<Sequence>();
  if (!sequence) in.exceptions.refuse(container, "has no length");
  if (sequence->repeats.empty()) return Expr(std::ssize(sequence->items)).with_tags(tags);
  in.budget.pay_for_items(std::ssize(sequence->repeats));
  const Expr total = std::accumulate(sequence->repeats.begin(), sequence->repeats.end(), Expr(0));
  // A list that was cut to a length knows it in a simpler form than the sum.
  return (sequence->length && in.builder.holds(*sequence->length == total) ? *sequence->length : total).also_from(tags);
}

Value contains(Context& in, Value container, Value item, bool is_plain) {
  if (const Unknown* unknown = container.unknown() ? container.unknown() : item.unknown()) return in.gaps.use(unknown);
  if (!is_plain && !in.heap.class_of(container)->is_builtin) {
    if (const std::optional<Value> found = call_special(in, container, "__contains__"_n, {item}))
      return truth_of(in, *found);
  }
  in.lazy_imports.complete(container, &item);
  const Tags tags = container.tags() | item.tags();
  if (const auto* dict = container.as<Dict>()) {
    const Cond is_listed = has_key(in, *dict, item).with_tags(tags);
    return dict->rest && !decide(in, is_listed) ? in.gaps.use(dict->rest) : is_listed;
  }
  if (text_of(container)) return contains_text(in, container, item);
  Cond found = Cond(false).with_tags(tags);
  const Value iterator = iterate(in, container);
  for (std::optional<Value> member; !found.is_true() && (member = next_item(in, iterator));)
    found = found || is_same_or_equal(in, *member, item);
  return found;
}

std::optional<Value> combine_containers(Context& in, Operator op, Value a, Value b) {
  in.lazy_imports.complete(a);
  in.lazy_imports.complete(b);
  if (op == Operator::Multiply && unboxed(a).whole()) std::swap(a, b);
  const bool is_repeat = op == Operator::Multiply && unboxed(b).whole();
  if (text_of(a) && is_repeat) return repeated_text(in, a, index_of(in, b));
  if (text_of(a) && op == Operator::Add && text_of(b) && a.object()->kind == b.object()->kind)
    return concatenated(in, std::array{a, b});
  const auto* first = a.as<Sequence>();
  const auto* second = b.as<Sequence>();
  if (!first) return std::nullopt;
  const Class* plain = first->type->derives_from(in.types().tuple) ? in.types().tuple : in.types().list;
  if (!is_repeat && (op != Operator::Add || !second || !second->type->derives_from(plain))) return std::nullopt;
  const Tags tags = a.tags() | b.tags();
  std::vector<Value> items;
  std::vector<Expr> repeats;
  const auto append = [&](const Sequence& part) {
    in.budget.spend(std::ssize(part.items) + 1);
    std::ranges::copy(part.items, std::back_inserter(items));
    std::ranges::copy(repeats_of(part), std::back_inserter(repeats));
  };
  const Expr times = is_repeat ? max(index_of(in, b), 0) : 1;
  // Many repeats of one item are counted, not spelled out.
  const bool stays_counted =
      first->items.size() == 1 && !times.bounds().within({0, 1}) && (!times.known() || times.bounds().lo > 16);
  const int64_t copies = stays_counted ? 1 : fix(in, times);
  in.budget.pay_for_items(Wide{copies} * std::ssize(first->items) + (second ? std::ssize(second->items) : 0));
  in.budget.spend(copies);
  for (int64_t copy = 0; copy < copies; ++copy) append(*first);
  if (stays_counted) repeats[0] = repeats[0] * times;
  if (second) append(*second);
  return in.heap.make<Sequence>(first->type->is_modelled ? first->type : plain, [&](Sequence& result) {
    result.tags = tags;
    result.items = std::move(items);
    if (!std::ranges::all_of(repeats, [](Expr count) { return count.is(1); })) result.repeats = std::move(repeats);
  });
}

std::optional<Value> compare_containers(Context& in, Operator op, Value a, Value b) {
  in.budget.check_stack();
  in.lazy_imports.complete(a);
  in.lazy_imports.complete(b);
  const Tags tags = a.tags() | b.tags();
  if (const std::optional<Cond> outcome = compare_text(in, op, a, b)) return *outcome;
  if (!a.as<Sequence>() || !b.as<Sequence>() ||
      in.heap.class_of(a)->derives_from(in.types().tuple) != in.heap.class_of(b)->derives_from(in.types().tuple))
    return std::nullopt;
  // An item's `__eq__` may change either, so their sizes are asked for anew.
  const std::vector<Value>& left = items_of(in, *a.as<Sequence>());
  const std::vector<Value>& right = items_of(in, *b.as<Sequence>());
  if (op != Operator::Equal) return order_from(in, op, left, right, 0);
  Cond all_equal = Cond(left.size() == right.size()).with_tags(tags);
  for (size_t i = 0; i < std::min(left.size(), right.size()) && !all_equal.is_false(); ++i) {
    in.budget.spend(1);
    const auto [first, second] = std::pair(left[i], right[i]);
    all_equal = all_equal && is_same_or_equal(in, first, second);
  }
  return all_equal;
}

}  // namespace shapeproof::python
