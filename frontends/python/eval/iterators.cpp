#include "iterators.h"

#include "../context/exceptions.h"
#include "../context/gaps.h"
#include "../flow/choices.h"
#include "../flow/likeness.h"
#include "calls.h"
#include "iteration.h"
#include "tables.h"

namespace shapeproof::python {
namespace {

// Where a symbolic number of items is taken one by one, each makes a case of its own.
constexpr int64_t kMaxSplitItems = 64;
// Up to this many items are each followed on a path of their own.
constexpr int64_t kMaxItemsApart = 32;

Value known_part(Context& in, const Iterator& iterator, Name name) {
  return in.gaps.known(narrowed(in, iterator.part(name)));
}
Expr number(Context& in, const Iterator& iterator, Name name) { return *known_part(in, iterator, name).integer(); }

/// `item` is given the position, which is below `total`.
template <class Item>
Value step_within(Context& in, const Iterator& iterator, Expr total, const Item& item) {
  const Expr position = number(in, iterator, "<position>"_n);
  const auto step = [&]() -> Value {
    if (position.is(kMaxSplitItems) && !in.builder.is_trial() && !in.builder.holds(total > position + 1) &&
        !in.builder.holds(total == position + 1))
      in.gaps.give_up(in.heap.make_unknown(
          "the sizes decide how often this loop runs, and it may be more than 64 times", ir::Problem::AnalysisLimit));
    return item(position);
  };
  // It moves on either way, so that a merge leaves it a plain counter.
  if (!(position < total).is_false()) in.heap.store(iterator, "<position>"_n, position + 1);
  return either(in, position < total, step, [&]() -> Value { return in.heap.end_of_items(); });
}

/// Among the runs from `first` on.
Value item_in_runs(Context& in, const Sequence& sequence, size_t first, Expr position) {
  for (; first + 1 < sequence.items.size() && (position >= sequence.repeats[first]).is_true(); ++first)
    position = position - sequence.repeats[first];
  const auto here = [&] { return narrowed(in, sequence.items[first]); };
  if (first + 1 == sequence.items.size()) return here();
  const Expr count = sequence.repeats[first];
  return either(in, position < count, here, [&] { return item_in_runs(in, sequence, first + 1, position - count); });
}

Value next_in_sequence(Context& in, const Iterator& iterator) {
  const Sequence& sequence = *known_part(in, iterator, "<sequence>"_n).as<Sequence>();
  in.budget.spend(std::ssize(sequence.repeats) / 4);
  return step_within(in, iterator, length_of_runs(sequence), [&](Expr position) {
    if (!sequence.repeats.empty()) return item_in_runs(in, sequence, 0, position);
    if (is_variable(position) && std::ssize(sequence.items) > kMaxItemsApart)
      return narrowed(in, item_at(in, sequence.items, position));
    return retrying(in, [&] { return narrowed(in, sequence.items.at(static_cast<size_t>(fix(in, position)))); });
  });
}

Value next_key(Context& in, const Iterator& iterator) {
  const Dict& dict = *known_part(in, iterator, "<dict>"_n).as<Dict>();
  if (dict.entries.size() != known_part(in, iterator, "<sequence>"_n).as<Sequence>()->items.size())
    in.exceptions.fail("RuntimeError", "dictionary changed size during iteration");
  const Value key = next_in_sequence(in, iterator);
  if (dict.rest && key.object() == in.heap.end_of_items()) in.gaps.give_up(dict.rest);
  return key;
}

Value next_in_outline(Context& in, const Iterator& iterator) { return in.gaps.known(next_in_sequence(in, iterator)); }

Value next_number(Context& in, const Iterator& iterator) {
  return step_within(in, iterator, number(in, iterator, "<total>"_n), [&](Expr position) -> Value {
    return number(in, iterator, "<start>"_n) + number(in, iterator, "<step>"_n) * position;
  });
}

/// Uses a source's next item, unless it has none.
template <class Use>
Value with_next(Context& in, Value source, const Use& use) {
  const Value item = advance(in, source);
  return either(
      in, has_item(in, item), [&]() -> Value { return use(narrowed(in, item)); },
      [&]() -> Value { return in.heap.end_of_items(); });
}

Value next_mapped(Context& in, const Iterator& iterator) {
  return with_next(in, iterator.part("<source>"_n),
                   [&](Value item) { return call(in, iterator.part("<function>"_n), {item}); });
}

Value completed_row(Context& in, const Sequence& sources, std::vector<Value>& row) {
  if (row.size() == sources.items.size()) return in.heap.make_sequence(in.types().tuple, row);
  return with_next(in, sources.items[row.size()], [&](Value item) {
    row.push_back(item);
    return completed_row(in, sources, row);
  });
}

Value next_row(Context& in, const Iterator& iterator) {
  const Sequence& sources = *known_part(in, iterator, "<sources>"_n).as<Sequence>();
  std::vector<Value> row;
  return sources.items.empty() ? in.heap.end_of_items() : completed_row(in, sources, row);
}

Outlook outlook_within(const Iterator& iterator, Expr total, bool are_all_different = false) {
  const Expr* position = iterator.attributes.find("<position>"_n)->integer();
  return {position ? std::optional(total - *position) : std::nullopt, are_all_different};
}

}  // namespace

Value iterate_sequence(Context& in, const Sequence& sequence) {
  return in.heap.make_iterator(next_in_sequence, {{"<position>"_n, Expr(0)}, {"<sequence>"_n, &sequence}});
}

Value iterate_keys(Context& in, const Dict& dict, std::vector<Value> keys) {
  const Sequence* listed = in.heap.make_sequence(in.types().tuple, std::move(keys));
  return in.heap.make_iterator(next_key, {{"<position>"_n, Expr(0)}, {"<sequence>"_n, listed}, {"<dict>"_n, &dict}});
}

Value iterate_outline(Context& in, const Sequence& outline) {
  return in.heap.make_iterator(next_in_outline, {{"<position>"_n, Expr(0)}, {"<sequence>"_n, &outline}});
}

const Sequence* outline_of(Value iterator) {
  const auto* native = iterator.as<Iterator>();
  if (!native || native->step != next_in_outline) return nullptr;
  const Value position = native->part("<position>"_n);
  return position.integer() && position.integer()->is(0) ? native->part("<sequence>"_n).as<Sequence>() : nullptr;
}

Value iterate_count(Context& in, Expr start, Expr step, Expr total) {
  return in.heap.make_iterator(
      next_number, {{"<position>"_n, Expr(0)}, {"<total>"_n, total}, {"<start>"_n, start}, {"<step>"_n, step}});
}

Value iterate_mapped(Context& in, Value function, Value source) {
  return in.heap.make_iterator(next_mapped, {{"<source>"_n, source}, {"<function>"_n, function}});
}

Value iterate_zipped(Context& in, std::vector<Value> sources) {
  return in.heap.make_iterator(next_row,
                               {{"<sources>"_n, in.heap.make_sequence(in.types().tuple, std::move(sources))}});
}

Outlook outlook_of(Value iterator) {
  const auto* native = iterator.as<Iterator>();
  // A model's own iterator may name the one that sets its pace.
  if (const Value* source = iterator.as<Object>() ? iterator.object()->attributes.find("_nn_source"_n) : nullptr)
    return outlook_of(*source);
  if (!native) return {};
  if (const Value total = native->part("<total>"_n); total.integer()) return outlook_within(*native, *total.integer());
  if (const auto* sequence = native->part("<sequence>"_n).as<Sequence>())
    return outlook_within(*native, length_of_runs(*sequence), sequence->repeats.empty());
  const auto* sources = native->part("<sources>"_n).as<Sequence>();
  if (!sources) return outlook_of(native->part("<source>"_n));
  Outlook all;
  for (const Value& source : sources->items) {
    const Outlook one = outlook_of(source);
    all.are_all_different |= one.are_all_different;
    // `enumerate` counts without end.
    if (one.most && one.most->bounds().lo < ir::kLargestSize) all.most = min(all.most.value_or(*one.most), *one.most);
  }
  return all;
}

}  // namespace shapeproof::python
