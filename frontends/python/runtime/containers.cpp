// The operations on lists, tuples, strings and dicts from which the library builds their methods.
#include <fmt/format.h>

#include <cmath>
#include <numeric>

#include "../syntax/unicode.h"
#include "interpreter.h"
#include "quota.h"
#include "shapeproof/frontends/text.h"

namespace shapeproof::python {
namespace {

std::vector<Expr> repeats_of(const Sequence& sequence) {
  return sequence.repeats.empty() ? std::vector<Expr>(sequence.items.size(), 1) : sequence.repeats;
}

/// A shortcut for the commonest slices, whose bounds are literals and whose step is left out.
std::optional<std::vector<size_t>> constant_slice(Object& slice, int64_t size) {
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

}  // namespace

std::vector<Value>& Interpreter::items_of(Sequence& sequence) {
  if (sequence.repeats.empty()) return sequence.items;
  std::vector<Value> items;
  for (size_t at = 0; at < sequence.items.size(); ++at) {
    const int64_t count = fix(sequence.repeats[at]);
    limit_items(*this, Wide{count} + std::ssize(items));
    spend(count);
    pay_for_items(*this, count);
    sequence.tags |= sequence.repeats[at].tags();
    items.insert(items.end(), static_cast<size_t>(count), sequence.items[at]);
  }
  sequence.repeats.clear();
  return sequence.items = std::move(items);
}

std::string Interpreter::key_of(Value value) {
  check_stack();
  if (const std::optional<Expr> whole = known(value).whole()) return fmt::format("i{}", fix(*whole));
  if (const Float* real = value.real()) {
    if (real->formula || value.is_nan()) give_up("NaN, or a float that depends on the sizes, is used as a key");
    return std::trunc(real->constant) == real->constant ? fmt::format("i{:.0f}", real->constant + 0.0)
                                                        : fmt::format("f{}", real->constant);
  }
  if (value.as<Str>()) return "s" + bytes_of(value);
  if (class_of(value)->derives_from(types_.tuple)) {
    std::string key = "(";
    for (const Value& part : items_of(*value.as<Sequence>())) {
      const std::string inner = key_of(part);
      spend(1);
      pay_for_text(*this, inner.size(), Pass::Copy);
      key += fmt::format("{}:{}", inner.size(), inner);
    }
    return key;
  }
  if (class_of(value)->is_builtin && (value.as<Sequence>() || value.as<Dict>())) refuse(value, "is unhashable");
  if (value.as<Method>() ||
      (!value.as<Tensor>() && !class_of(value)->is_builtin && find_in_class(class_of(value), "__eq__"_n)))
    give_up("keys with an equality of their own are not modelled");
  return fmt::format("{}", fmt::ptr(value.object()));
}

void Interpreter::insert(Dict& dict, Value key, Value value) {
  std::string text = key_of(key);
  spend(4);
  pay_for_text(*this, text.size(), Pass::Copy);
  limit_items(*this, std::ssize(dict.entries));
  const auto [position, is_new] = dict.positions.try_emplace(std::move(text), dict.entries.size());
  is_new ? void(dict.entries.emplace_back(key, value)) : void(dict.entries[position->second].second = value);
}

std::vector<std::pair<Value, Value>> Interpreter::entries_of(Value mapping) {
  // CPython passes over a subclass's methods, unless it has an `__iter__` of its own, as OrderedDict has.
  const auto iterates_as_dict = [&](Class* type) {
    return type->is_builtin || (!type->attributes.find("__iter__"_n) && type->name != "OrderedDict");
  };
  const Class* type = class_of(known(mapping));
  const bool is_plain = type->derives_from(types_.dict) && std::ranges::all_of(type->mro, iterates_as_dict);
  const bool asks_for_items = !is_plain || type->is_library;
  std::vector<std::pair<Value, Value>> entries;
  for (const Value& key : collect(is_plain ? iterate(mapping, true) : call(attribute(mapping, "keys"_n), {})))
    entries.emplace_back(key, item(mapping, key, !asks_for_items));
  return entries;
}

/// How containers compare their items.
Cond Interpreter::is_same_or_equal(Value a, Value b) {
  if (a.is_nan() && b.is_nan()) return truth_of(is_same(a, b));
  return a.object() && !a.unknown() && a.object() == b.object() ? Cond(true) : truth_of(compare(Operator::Equal, a, b));
}

Value Interpreter::length(Value container, bool is_plain) {
  if (container.unknown()) return use(container.unknown());
  if (!is_plain && !class_of(container)->is_builtin) {
    if (const std::optional<Value> size = call_special(container, "__len__"_n)) {
      const Class* type = class_of(container);
      if (!type->is_library && (size->real() || size->is_none()))
        fail("TypeError", type->name + ".__len__() must return an integer", size->tags());
      if (!type->is_library && size->integer() && !decide(*size->integer() >= 0))
        fail("ValueError", type->name + ".__len__() returns less than 0", size->tags());
      return *size;
    }
  }
  complete(container);
  const Tags tags = container.tags();
  if (container.as<Str>())
    return Expr(static_cast<int64_t>(config::count_code_points(bytes_of(container)))).with_tags(tags);
  if (const auto* dict = container.as<Dict>())
    return dict->rest ? use(dict->rest) : Expr(std::ssize(dict->entries)).with_tags(tags);
  const auto* sequence = container.as<Sequence>();
  if (!sequence) refuse(container, "has no length");
  if (sequence->repeats.empty()) return Expr(std::ssize(sequence->items)).with_tags(tags);
  pay_for_items(*this, std::ssize(sequence->repeats));
  const Expr total = std::accumulate(sequence->repeats.begin(), sequence->repeats.end(), Expr(0));
  // A list that was cut to a length knows it in a simpler form than the sum.
  return (sequence->length && builder_.holds(*sequence->length == total) ? *sequence->length : total).also_from(tags);
}

size_t Interpreter::position_in(Object& container, size_t size, Value index) {
  const Expr stated = index_of(index);
  const auto count = static_cast<int64_t>(size);
  if (!decide(stated >= -count && stated < count)) {
    Text message{"index "};
    message += to_text(stated, false).as<Str>()->text;
    fail("IndexError", message += {fmt::format(" is out of range for a {} of {}", container.type->name, size)},
         container.tags);
  }
  const int64_t position = fix(stated);
  return static_cast<size_t>(position < 0 ? position + count : position);
}

std::optional<std::vector<size_t>> Interpreter::slice_positions(Value index, size_t size) {
  if (!index.object() || index.object()->type != builtin("slice"_n).object()) return std::nullopt;
  if (std::optional<std::vector<size_t>> positions = constant_slice(*index.object(), static_cast<int64_t>(size)))
    return positions;
  const std::vector<Value> bounds = collect(call(attribute(index, "indices"_n), {Expr(static_cast<int64_t>(size))}));
  const int64_t stop = fix(index_of(bounds.at(1)));
  const int64_t step = fix(index_of(bounds.at(2)));
  std::vector<size_t> positions;
  for (Wide at = fix(index_of(bounds[0])); step > 0 ? at < stop : at > stop; at += step)
    positions.push_back(static_cast<size_t>(at));
  return positions;
}

Value Interpreter::sequence_item(Sequence& sequence, Value index) {
  if (!sequence.repeats.empty() && index.integer()) {
    const bool is_from_end = !decide(*index.integer() >= 0);
    Expr position = is_from_end ? -1 - *index.integer() : *index.integer();
    pay_for_items(*this, std::ssize(sequence.repeats));
    for (size_t passed = 0; passed < sequence.items.size(); ++passed) {
      const size_t at = is_from_end ? sequence.items.size() - 1 - passed : passed;
      if (decide(position < sequence.repeats[at])) return sequence.items[at];
      position = position - sequence.repeats[at];
    }
  }
  const size_t size = index.object() ? items_of(sequence).size() : 0;
  const auto positions = slice_positions(index, size);
  if (!positions) return sequence.items[position_in(sequence, items_of(sequence).size(), index)];
  if (sequence.items.size() != size) give_up("a list changes while it is sliced");
  pay_for_items(*this, std::ssize(*positions));
  std::vector<Value> part;
  part.reserve(positions->size());
  for (const size_t at : *positions) part.push_back(sequence.items[at]);
  // A slice of a torch.Size is one too.
  Class* plain = sequence.type->derives_from(types_.tuple) ? types_.tuple : types_.list;
  Sequence* result = make_sequence(sequence.type->is_library ? sequence.type : plain, std::move(part));
  result->tags = sequence.tags;
  return result;
}

/// `list[int]` and the like, in aliases and base classes.
Value Interpreter::class_item(Value container, Value index) {
  auto* type = container.as<Class>();
  if (const auto found = type->type != types_.type ? call_special(container, "__getitem__"_n, {index}) : std::nullopt)
    return *found;
  const std::optional<Value> hook = find_in_class(type, "__class_getitem__"_n);
  const auto is_plain_class = [&](const Class* base) {
    return base == types_.object || (!base->is_library && !base->is_builtin);
  };
  if (!hook && type != types_.object && std::ranges::all_of(type->mro, is_plain_class))
    fail("TypeError", "the class " + type->name + " cannot be subscripted");
  if (hook) return call(bind(*hook, hook->as<Function>() ? &container : nullptr, type), {index});
  return frame_->module->source->is_embedded ? container : call(builtin("_alias"_n), {container});
}

Value Interpreter::item(Value container, Value index, bool is_plain) {
  if (container.unknown()) return container.as<Unknown>() && index.as<Class>() ? container : use(container.unknown());
  if (container.as<Class>()) return class_item(container, index);
  if (!is_plain && !class_of(container)->is_builtin) {
    if (const std::optional<Value> found = call_special(container, "__getitem__"_n, {index})) return *found;
  }
  if (index.unknown()) return use(index.unknown());
  complete(container, &index);
  if (auto* sequence = container.as<Sequence>()) return sequence_item(*sequence, index);
  if (const auto* dict = container.as<Dict>(); dict && !dict->type->derives_from(types_.set)) {
    const auto found = dict->positions.find(key_of(index));
    if (found != dict->positions.end()) return dict->entries[found->second].second;
    if (dict->rest) return dict->rest;
    if (const std::optional<Value> fallback = call_special(container, "__missing__"_n, {index})) return *fallback;
    if (frame_->is_library() && dict->type->is_builtin && !is_plain)
      fail("KeyError", index.as<Str>() ? bytes_of(index) : "a missing key");
    raise(call(builtin("KeyError"_n), {index}), dict->tags | index.tags());
  }
  if (!container.as<Str>()) refuse(container, "cannot be indexed");
  const std::vector<std::string_view> characters = characters_of(bytes_of(container));
  pay_for_text(*this, characters.size(), Pass::Split);
  std::optional<std::vector<size_t>> positions = slice_positions(index, characters.size());
  if (!positions) positions = {position_in(*container.object(), characters.size(), index)};
  std::string text;
  for (const size_t at : *positions) text += characters[at];
  Str* part = make_str(std::move(text));
  part->tags = container.tags();
  return part;
}

void Interpreter::set_item(Value container, Value index, Value value, bool is_plain) {
  if (Unknown* unknown = container.unknown()) return lose({value}, use(unknown).unknown());
  if (!is_plain && !class_of(container)->is_builtin && call_special(container, "__setitem__"_n, {index, value})) return;
  if (class_of(container)->derives_from(types_.dict)) return insert(*container.as<Dict>(), index, value);
  if (!class_of(container)->derives_from(types_.list)) refuse(container, "does not support item assignment");
  std::vector<Value>& items = items_of(*container.as<Sequence>());
  const auto positions = slice_positions(known(index), items.size());
  if (!positions) return void(items[position_in(*container.object(), items.size(), index)] = value);
  if (!attribute(index, "step"_n).is_none()) give_up("assigning to a slice with a step is not modelled");
  const std::vector<Value> values = collect(value);
  limit_items(*this, std::ssize(items) + std::ssize(values) - std::ssize(*positions));
  const int64_t start = fix(index_of(item(call(attribute(index, "indices"_n), {Expr(std::ssize(items))}), Expr(0))));
  items.insert(items.erase(items.begin() + start, items.begin() + start + std::ssize(*positions)), values.begin(),
               values.end());
  spend(std::ssize(values) + (std::ssize(items) - start) / 8);
}

void Interpreter::delete_item(Value container, Value index, bool is_plain) {
  if (!is_plain && !class_of(known(container))->is_builtin && call_special(container, "__delitem__"_n, {index})) return;
  if (auto* dict = container.as<Dict>()) {
    const auto entry = dict->positions.extract(key_of(index));
    if (!entry) raise(call(builtin("KeyError"_n), {index}), dict->tags);
    // Renumbering a table that has outgrown the cache takes far longer.
    constexpr int64_t kCached = 10'000;
    spend(std::ssize(dict->entries) / (std::ssize(dict->entries) > kCached ? 1 : 8));
    dict->entries.erase(dict->entries.begin() + static_cast<ptrdiff_t>(entry.mapped()));
    for (auto& [key, position] : dict->positions) position -= position > entry.mapped() ? 1 : 0;
    return;
  }
  if (!class_of(container)->derives_from(types_.list)) refuse(container, "does not support item deletion");
  std::vector<Value>& items = items_of(*container.as<Sequence>());
  std::optional<std::vector<size_t>> positions = slice_positions(known(index), items.size());
  if (!positions) positions = {position_in(*container.object(), items.size(), index)};
  std::ranges::sort(*positions, std::greater());
  for (const size_t at : *positions) {
    spend(static_cast<int64_t>(items.size() - at) / 8);
    items.erase(items.begin() + static_cast<ptrdiff_t>(at));
  }
}

Value Interpreter::contains(Value container, Value item, bool is_plain) {
  if (Unknown* unknown = container.unknown() ? container.unknown() : item.unknown()) return use(unknown);
  if (!is_plain && !class_of(container)->is_builtin) {
    if (const std::optional<Value> found = call_special(container, "__contains__"_n, {item})) return truth_of(*found);
  }
  complete(container, &item);
  const Tags tags = container.tags() | item.tags();
  if (const auto* dict = container.as<Dict>()) {
    const bool is_listed = dict->positions.contains(key_of(item));
    return !is_listed && dict->rest ? use(dict->rest) : Cond(is_listed).with_tags(tags);
  }
  if (container.as<Str>())
    return Cond(find_text(bytes_of(container), bytes_of(item)) != std::string::npos).with_tags(tags);
  Cond found = Cond(false).with_tags(tags);
  const Value iterator = iterate(container);
  for (std::optional<Value> member; !found.is_true() && (member = next(iterator));)
    found = found || is_same_or_equal(*member, item);
  return found;
}

std::optional<Value> Interpreter::combine_containers(Operator op, Value a, Value b) {
  complete(a);
  complete(b);
  if (op == Operator::Multiply && a.whole()) std::swap(a, b);
  const bool is_repeat = op == Operator::Multiply && b.whole();
  if (const auto* str = a.as<Str>(); str && (is_repeat || (op == Operator::Add && b.as<Str>()))) {
    Text text = is_repeat ? Text{} : str->text;
    for (int64_t count = is_repeat ? fix(index_of(b)) : 1; count > 0; --count) {
      spend(1);
      pay_for_copy(*this, str->text);
      text += (is_repeat ? str : b.as<Str>())->text;
      limit_text(*this, text);
    }
    return make_str(std::move(text));
  }
  auto* first = a.as<Sequence>();
  const auto* second = b.as<Sequence>();
  if (!first) return std::nullopt;
  Class* plain = first->type->derives_from(types_.tuple) ? types_.tuple : types_.list;
  if (!is_repeat && (op != Operator::Add || !second || !second->type->derives_from(plain))) return std::nullopt;
  Sequence* result = make_sequence(first->type->is_library ? first->type : plain, {});
  result->tags = a.tags() | b.tags();
  const auto append = [&](const Sequence& part) {
    spend(std::ssize(part.items) + 1);
    std::ranges::copy(part.items, std::back_inserter(result->items));
    std::ranges::copy(repeats_of(part), std::back_inserter(result->repeats));
  };
  const Expr times = is_repeat ? max(index_of(b), 0) : 1;
  // Many repeats of one item are counted, not spelled out.
  const bool stays_counted =
      first->items.size() == 1 && !times.bounds().within({0, 1}) && (!times.known() || times.bounds().lo > 16);
  const int64_t copies = stays_counted ? 1 : fix(times);
  pay_for_items(*this, Wide{copies} * std::ssize(first->items) + (second ? std::ssize(second->items) : 0));
  spend(copies);
  for (int64_t copy = 0; copy < copies; ++copy) append(*first);
  if (stays_counted) result->repeats[0] = result->repeats[0] * times;
  if (second) append(*second);
  if (std::ranges::all_of(result->repeats, [](Expr count) { return count.is(1); }))
    result->repeats = std::vector<Expr>();
  return result;
}

std::optional<Value> Interpreter::compare_containers(Operator op, Value a, Value b) {
  check_stack();
  complete(a);
  complete(b);
  const Tags tags = a.tags() | b.tags();
  if (a.as<Str>() && b.as<Str>())
    return compare_numbers(op, Expr(bytes_of(a).compare(bytes_of(b))).with_tags(tags), Expr(0));
  if (!a.as<Sequence>() || !b.as<Sequence>() ||
      class_of(a)->derives_from(types_.tuple) != class_of(b)->derives_from(types_.tuple))
    return std::nullopt;
  const std::vector<Value> left = items_of(*a.as<Sequence>());
  const std::vector<Value> right = items_of(*b.as<Sequence>());
  spend(std::max(std::ssize(left), std::ssize(right)));
  Cond all_equal = Cond(op != Operator::Equal || left.size() == right.size()).with_tags(tags);
  for (size_t i = 0; i < std::min(left.size(), right.size()) && !all_equal.is_false(); ++i) {
    const Cond is_equal = is_same_or_equal(left[i], right[i]);
    if (op != Operator::Equal && !decide(is_equal)) return compare(op, left[i], right[i]);
    all_equal = all_equal && is_equal;
  }
  return op == Operator::Equal ? all_equal : compare_numbers(op, Expr(std::ssize(left)), Expr(std::ssize(right)));
}

}  // namespace shapeproof::python
