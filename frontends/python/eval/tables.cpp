// The items become one, column by column: integers and sizes are looked up by the position, and containers of one form
// get a twin that stands for them all. A few items of any other kind become alternatives.
#include "tables.h"

#include <algorithm>
#include <ranges>
#include <unordered_set>
#include <utility>

#include "../autograd/graph.h"
#include "../context/decisions.h"
#include "../context/evaluator.h"
#include "../context/gaps.h"
#include "../flow/choices.h"
#include "../flow/likeness.h"
#include "containers.h"
#include "shapeproof/ir/aten/stand_ins.h"
#include "shapeproof/ir/contents.h"
#include "shapeproof/solver/lookup.h"
#include "text.h"

namespace shapeproof::python {
namespace {

using Column = std::span<const Value>;

constexpr int64_t kMaxAlternatives = 32;
constexpr int64_t kMaxContainers = 4;
// A collator goes through the keys of each sample, which it cannot do for one of a few.
constexpr int64_t kMaxRecords = 2;
constexpr int64_t kMaxColumns = 32;
constexpr int64_t kMaxCutRuns = 64;

bool are_all(Column items, const auto& predicate) { return std::ranges::all_of(items, predicate); }

auto column_of(const auto& items, const auto& part_of) {
  std::vector<std::decay_t<decltype(part_of(items[0]))>> parts;
  parts.reserve(items.size());
  for (const auto& item : items) parts.push_back(part_of(item));
  return parts;
}

bool are_single(std::span<const Expr> repeats) {
  return std::ranges::all_of(repeats, [](Expr count) { return count.is(1); });
}

std::string unfollowed_item(Context& in) {
  return "which item of a list is read at " + in.stack.site().source + " is not followed";
}

Value any_float(Context& in, Column items) {
  FloatBounds bounds = bounds_of(items[0]);
  for (const Value item : items) bounds = hull(bounds, bounds_of(item));
  return in.heap.make_unknown_float(bounds, is_numpys(items[0]));
}

bool are_of_one_library(Column items) {
  return are_all(items, [&](Value item) { return is_numpys(item) == is_numpys(items[0]); });
}

bool is_any_of_many(Value item) { return item.as<Unknown>() && item.as<Unknown>()->integers; }

class Picker {
 public:
  Picker(Context& in, Expr position) : in_(in), position_(position) {}

  Value pick(Column items) {
    in_.budget.check_stack();
    in_.budget.spend(std::ssize(items) / 8 + 1);
    if (std::ranges::any_of(items, is_any_of_many))
      return pick(column_of(items, [&](Value item) { return is_any_of_many(item) ? narrowed(in_, item) : item; }));
    if (are_all(items, [&](Value item) { return are_identical(item, items[0]); })) return items[0];
    std::optional<Value> one = are_of_one_library(items) ? number(items) : std::nullopt;
    if (!one) one = twin(items);
    if (!one) one = one_of(items, kMaxAlternatives);
    return one ? *one : unknown(items);
  }

 private:
  std::optional<Value> number(Column items) {
    if (are_all(items, is_float)) {
      const bool are_exact = std::ssize(items) <= kMaxAlternatives && are_all(items, &Value::real);
      return are_exact ? one_of(items, kMaxAlternatives) : any_float(in_, items);
    }
    const bool are_bools = are_all(items, &Value::boolean);
    if (!are_bools && !are_all(items, &Value::integer)) return std::nullopt;
    const std::optional<Expr> found =
        lookup(column_of(items, [](Value item) { return item.whole().value_or(0); }), position_);
    if (!found) return std::nullopt;
    return (are_bools ? Value(*found != 0) : Value(*found)).as_numpy(items[0].is_numpy());
  }

  bool have_one_form(Column items) {
    const Object* first = items[0].object();
    const auto has_its_attributes = [](const Object& object, const Object& other) {
      return std::ranges::all_of(object.attributes.entries(), [&](const Namespace::Entry& entry) {
        return entry.first == "_place"_n || other.attributes.find(entry.first);
      });
    };
    return first && are_all(items, [&](Value item) {
             const Object* other = item.object();
             return other && have_same_form(in_, *first, *other) && !item.as<Iterator>() &&
                    !(item.as<Dict>() && item.as<Dict>()->rest) && has_its_attributes(*first, *other) &&
                    has_its_attributes(*other, *first);
           });
  }

  std::optional<Value> twin(Column items) {
    if (!have_one_form(items) || std::ranges::count(enclosing_, items[0].object()) > 0) return std::nullopt;
    // Others may be written to, or told apart by who they are, as an enum's members are.
    const Class* type = items[0].object()->type;
    if (!items[0].as<Tensor>() && !type->derives_from(in_.types().tuple) && !type->attributes.find("_is_value"_n)) {
      const int64_t most_containers = items[0].as<Dict>() || !enclosing_.empty() ? kMaxRecords : kMaxContainers;
      if (const auto one = one_of(items, items[0].as<Object>() ? kMaxAlternatives : most_containers)) return one;
    }
    enclosing_.push_back(items[0].object());
    const Deferred leave([&] { enclosing_.pop_back(); });
    const std::unique_ptr<Object> state = copy_of(*items[0].object());
    for (const Name name : std::views::keys(items[0].object()->attributes.entries())) {
      const auto attribute = [name](Value item) { return *item.object()->attributes.find(name); };
      state->attributes.set(name, name == "_place"_n ? Value() : pick(column_of(items, attribute)));
    }
    if (state->kind == Kind::Dict) fill_entries(static_cast<Dict&>(*state), items);
    if (state->kind == Kind::Sequence && !fill_items(static_cast<Sequence&>(*state), items)) return std::nullopt;
    if (state->kind == Kind::Tensor && !fill_elements(static_cast<Tensor&>(*state), items)) return std::nullopt;
    const Object* twin = in_.heap.duplicate(*state);
    if (twin->type != in_.types().tuple) link(*twin, items);
    return twin;
  }

  void link(const Object& twin, Column items) {
    std::unordered_set<const Object*> seen;
    for (const Value item : items) {
      if (item.object() && !text_of(item) && seen.insert(item.object()).second)
        in_.heap.link_twins(twin, *item.object());
    }
    in_.budget.spend(std::ssize(seen));
  }

  void fill_entries(Dict& dict, Column items) {
    const auto rows = column_of(items, [](Value item) { return item.as<Dict>()->entries.values(); });
    std::vector<Value> values(dict.entries.size());
    for (size_t at = 0; at < values.size(); ++at)
      values[at] = pick(column_of(rows, [at](const std::vector<Value>& row) { return row[at]; }));
    dict.entries.set_values(values);
  }

  bool fill_items(Sequence& sequence, Column items) {
    const auto lists = column_of(items, [](Value item) { return item.as<Sequence>(); });
    const size_t width = sequence.items.size();
    sequence.length.reset();
    if (std::cmp_greater(width, kMaxColumns) ||
        std::ranges::any_of(lists, [&](const Sequence* list) { return list->items.size() != width; }))
      return fill_with_integers(sequence, lists);
    std::vector<Expr> repeats;
    for (size_t at = 0; at < width; ++at) {
      const auto count =
          lookup(column_of(lists, [&](const Sequence* list) { return repeats_at(*list, at); }), position_);
      if (!count) return false;
      repeats.push_back(*count);
      const auto column = column_of(lists, [&](const Sequence* list) { return list->items[at]; });
      if (!count->is(1) && std::ranges::any_of(column, is_any_of_many)) return fill_with_integers(sequence, lists);
      sequence.items[at] = pick(column);
    }
    sequence.repeats = are_single(repeats) ? std::vector<Expr>{} : repeats;
    return true;
  }

  /// Long or ragged lists of integers, such as tokens, keep their lengths and their bounds.
  bool fill_with_integers(Sequence& sequence, std::span<const Sequence* const> lists) {
    std::vector<Value> numbers;
    for (const Sequence* list : lists) numbers.insert(numbers.end(), list->items.begin(), list->items.end());
    const auto length_of_list = [&](const Sequence* list) { return *length_of(in_, list, true).integer(); };
    const std::optional<Expr> length = lookup(column_of(lists, length_of_list), position_);
    const std::optional<Value> any = any_integer(in_, numbers);
    if (!length || !any) return false;
    sequence.items = {*any};
    sequence.repeats = {*length};
    return true;
  }

  bool fill_elements(Tensor& tensor, Column items) {
    in_.budget.spend(std::ssize(items));
    const auto originals =
        column_of(items, [&](Value item) { return in_.evaluator.up_to_date(item.as<Tensor>()->id); });
    const auto tensors = column_of(originals, [&](ir::ValueId id) { return &described(in_, id); });
    const auto device = lookup(column_of(items, [](Value item) { return item.as<Tensor>()->device; }), position_);
    if (!device) return false;
    tensor.device = *device;
    ir::Tensor any{tensors[0]->type};
    for (int64_t axis = 0; axis < tensors[0]->rank(); ++axis) {
      const auto size = lookup(column_of(tensors, [&](const ir::Tensor* one) { return one->dim(axis); }), position_);
      if (!size) return false;
      any.dims.push_back(*size);
    }
    for (const ir::Tensor* one : tensors) {
      any.source = std::max(any.source, one->source);
      any.may_be_strided |= one->may_be_strided;
      any.causes |= one->causes;
    }
    any.contents.bounds = bounds_among(tensors);
    if (any.rank() == 0 && any.contents.bounds && any.contents.bounds->attained)
      any.contents.elements = {any.contents.bounds->lo};
    tensor.id = ir::aten::add_stand_in(in_.builder, in_.stack.site(), std::move(any), originals);
    tensor.stands_for_many = std::ranges::any_of(items, [](Value item) { return item.as<Tensor>()->stands_for_many; });
    in_.evaluator.note_stand_in(tensor.id, originals);
    tensor.lineage = in_.graph.any_of(column_of(items, [](Value item) { return item.as<Tensor>(); }));
    return true;
  }

  std::optional<Extremes> bounds_among(std::span<const ir::Tensor* const> tensors) {
    std::vector<Expr> least;
    std::vector<Expr> greatest;
    bool are_attained = true;
    for (const ir::Tensor* one : tensors) {
      const std::optional<Extremes> bounds =
          one->contents.bounds ? one->contents.bounds : ir::extremes_of(in_.builder.workspace(), *one);
      if (!bounds) return std::nullopt;
      least.push_back(bounds->lo);
      greatest.push_back(bounds->hi);
      are_attained = are_attained && bounds->attained;
    }
    const std::optional<Expr> lo = lookup(least, position_);
    const std::optional<Expr> hi = lookup(greatest, position_);
    return lo && hi ? std::optional(Extremes{*lo, *hi, are_attained}) : std::nullopt;
  }

  std::optional<Value> one_of(Column items, int64_t most) {
    std::vector<Alternative> distinct;
    std::vector<int64_t> choices;
    for (const Value item : items) {
      const auto same =
          std::ranges::find_if(distinct, [&](const Alternative& one) { return are_identical(one.value, item); });
      choices.push_back(same - distinct.begin());
      if (same == distinct.end()) distinct.emplace_back(true, item);
      if (std::ssize(distinct) > most || as_choice(item)) return std::nullopt;
    }
    const Expr choice = lookup(std::move(choices), position_);
    for (int64_t at = 0; at < std::ssize(distinct); ++at) distinct[at].when = choice == at;
    return choice_among(in_, std::move(distinct));
  }

  Value unknown(Column items) {
    if (are_all(items, is_str)) return unknown_text(in_, unfollowed_item(in_), items[0].tags());
    const Unknown* any = in_.heap.make_unknown(unfollowed_item(in_), ir::Problem::DataDependent);
    link(*any, items);
    return any;
  }

  Context& in_;
  Expr position_;
  std::vector<const Object*> enclosing_;  // against cycles
};

void cut_runs(Context& in, const Sequence& whole, Expr start, Expr stop, Sequence& part) {
  ir::Builder& builder = in.builder;
  Expr passed = 0;
  for (size_t at = 0; at < whole.items.size(); ++at) {
    const Expr before = std::exchange(passed, passed + repeats_at(whole, at));
    const Expr count = builder.choose(passed <= stop, passed, stop) - builder.choose(before >= start, before, start);
    if (builder.holds(count <= 0)) continue;
    part.items.push_back(whole.items[at]);
    part.repeats.push_back(builder.choose(count >= 0, count, 0));
  }
}

/// Numbers that are not followed anyway become one run, so that a loop over them need not ask where each run ends.
void join_unfollowed_runs(Context& in, Sequence& list, Expr length) {
  if (std::ranges::none_of(list.items, &Value::unknown)) return;
  const bool are_floats = std::ranges::all_of(list.items, is_float) && are_of_one_library(list.items);
  if (const std::optional<Value> any = are_floats ? any_float(in, list.items) : any_integer(in, list.items)) {
    list.items = {*any};
    list.repeats = {length};
  }
}

/// Where a bound of a slice lies in a list.
Expr place_of(ir::Builder& builder, Expr bound, Expr length) {
  const Expr place = builder.choose(bound < 0, bound + length, bound);
  return builder.choose(place < 0, 0, builder.choose(place > length, length, place));
}

}  // namespace

std::optional<Value> any_integer(Context& in, std::span<const Value> items) {
  in.budget.spend(std::ssize(items) / 8);
  std::optional<Interval> range;
  for (const Value item : items) {
    std::optional<Interval> own = item.as<Unknown>() ? item.as<Unknown>()->integers : std::nullopt;
    if (item.integer() && !item.is_numpy()) own = item.integer()->bounds();
    if (!own) return std::nullopt;
    range = hull(range.value_or(*own), *own);
  }
  if (!range) return std::nullopt;
  if (range->is_point()) return Expr(narrow(range->lo));
  const Unknown* any = in.heap.make_unknown(unfollowed_item(in), ir::Problem::DataDependent);
  in.heap.set(*any, &Unknown::integers, range);
  return any;
}

Value item_at(Context& in, std::span<const Value> items, Expr position) {
  const auto index = [&](Wide bound) { return narrow(std::clamp<Wide>(bound, 0, std::ssize(items) - 1)); };
  const int64_t first = index(position.bounds().lo);
  return Picker(in, position - first).pick(items.subspan(first, index(position.bounds().hi) - first + 1));
}

Value item_among_runs(Context& in, const Sequence& sequence, Expr position) {
  std::vector<Value> candidates;
  Expr choice = 0;
  Expr end = 0;
  for (size_t at = 0; at < sequence.items.size(); ++at) {
    const Expr start = std::exchange(end, end + sequence.repeats[at]);
    const Cond is_here = position >= start && position < end;
    in.budget.spend(1);
    if (is_variable(position - start) || is_variable(position - end) ? in.builder.holds(!is_here)
                                                                     : !decide(in, is_here))
      continue;
    choice = select(is_here, std::ssize(candidates), choice);
    candidates.push_back(sequence.items[at]);
  }
  if (candidates.empty()) throw ir::PathEnds{};
  return item_at(in, candidates, choice);
}

const Sequence* symbolic_slice(Context& in, const Sequence& sequence, const Object& slice, const Class* type) {
  const auto stated = [&](Name name) { return *slice.attributes.find(name); };
  const std::array bounds{stated("start"_n), stated("stop"_n)};
  const auto is_plain = [](Value bound) { return bound.is_none() || bound.integer(); };
  const auto varies = [](Value bound) { return bound.integer() && is_variable(*bound.integer()); };
  const bool has_runs = !sequence.repeats.empty();
  if (!stated("step"_n).is_none() || !std::ranges::all_of(bounds, is_plain) ||
      (!has_runs && std::ranges::none_of(bounds, varies)))
    return nullptr;

  const Expr length = *length_of(in, &sequence, true).integer();
  const Expr start = place_of(in.builder, bounds[0].whole().value_or(0), length);
  const Expr stop = place_of(in.builder, bounds[1].whole().value_or(length), length);
  const Expr count = in.builder.choose(stop >= start, stop - start, 0);
  Sequence part;
  if (!has_runs && count.bounds().is_point() && count.bounds().hi <= kMaxColumns) {
    for (int64_t at = 0; at < count.bounds().hi; ++at) part.items.push_back(item_at(in, sequence.items, start + at));
  } else if (std::ssize(sequence.items) <= kMaxCutRuns) {
    cut_runs(in, sequence, start, stop, part);
    join_unfollowed_runs(in, part, count);
  } else if (const auto any =
                 is_variable(start) || is_variable(stop) ? any_integer(in, sequence.items) : std::nullopt) {
    part.items = {*any};
    part.repeats = {count};
  } else {
    return nullptr;
  }
  return in.heap.make<Sequence>(type, [&](Sequence& fresh) {
    fresh.tags = sequence.tags;
    fresh.items = std::move(part.items);
    if (are_single(part.repeats)) return;
    fresh.repeats = std::move(part.repeats);
    fresh.length = count;
  });
}

}  // namespace shapeproof::python
