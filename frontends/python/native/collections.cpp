// Primitives that go through a whole list or dict, where doing so in the models would be slow.
#include <numeric>

#include "../context/decisions.h"
#include "../eval/containers.h"
#include "../eval/iteration.h"
#include "../eval/operators.h"
#include "../flow/invariant.h"
#include "host.h"

namespace shapeproof::python {
namespace {

/// Stable. Unlike std::stable_sort, it is safe with a comparison that is no order.
template <class Less>
void merge_sort(std::vector<size_t>& order, const Less& less) {
  std::vector<size_t> merged(order.size());
  for (size_t width = 1; width < order.size(); width *= 2, order.swap(merged)) {
    for (size_t start = 0; start < order.size(); start += 2 * width) {
      const auto at = [&](size_t widths) {
        return order.begin() + static_cast<ptrdiff_t>(std::min(start + widths * width, order.size()));
      };
      std::merge(at(0), at(1), at(1), at(2), merged.begin() + static_cast<ptrdiff_t>(start), less);
    }
  }
}

/// Thrown where data or chance decides a comparison.
struct Unordered {};

/// As many items, each of which may be any of these.
Value in_any_order(In in, const Sequence& list) {
  const Value item = any_item_of(in, list);
  return in.heap.make<Sequence>(in.types().list, [&](Sequence& fresh) {
    fresh.items = {item};
    fresh.repeats = {length_of(in, &list, true).integer()->with_tags({})};
    fresh.tags = list.tags;
  });
}

Value sort_by_ranks(In in, Args args) {
  const std::vector<Value> values = collect(in, args[0]);
  const std::vector<Value> ranks = collect(in, args[1]);
  const bool is_descending = is_true(in, args[2]);
  if (ranks.size() > 1 && std::ranges::any_of(ranks, &Value::is_nan))
    in.gaps.give_up("where a sort puts NaN is not modelled");
  std::vector<size_t> order(ranks.size());
  std::iota(order.begin(), order.end(), 0);
  const auto as_user = in.stack.return_to_user();
  try {
    merge_sort(order, [&](size_t a, size_t b) {
      in.budget.spend(1);
      if (is_descending) std::swap(a, b);
      const Cond is_less = truth_of(in, compare(in, Operator::Less, ranks[a], ranks[b]));
      if (!is_over_dims(is_less) && !in.builder.holds(is_less) && !in.builder.holds(!is_less)) throw Unordered{};
      return decide(in, is_less);
    });
  } catch (const Unordered&) {
    return in_any_order(in, expect<Sequence>(in, args[0]));
  }
  std::vector<Value> sorted;
  sorted.reserve(order.size());
  for (const size_t at : order) sorted.push_back(values.at(at));
  return in.heap.make_sequence(in.types().list, std::move(sorted), args[0].tags());
}

Value extend_list(In in, Args args) {
  const auto& list = expect<Sequence>(in, args[0]);
  const auto* more = args[1].as<Sequence>();
  if (!list.repeats.empty() || (more && !more->repeats.empty())) return Cond(false);
  const std::vector<Value> items = collect(in, args[1]);
  in.budget.limit_items(std::ssize(list.items) + std::ssize(items));
  for (const Value& item : items) in.heap.append(list, item);
  in.heap.set(list, &Object::tags, list.tags | args[1].tags());
  return Cond(true);
}

Value update_dict(In in, Args args) {
  const auto& dict = expect<Dict>(in, args[0]);
  for (const auto& [key, value] : entries_of(in, args[1])) insert(in, dict, key, value);
  return {};
}

Value add_members(In in, Args args) {
  const auto& set = expect<Dict>(in, args[0]);
  for (const Value& member : collect(in, args[1])) insert(in, set, member, {});
  return {};
}

Value last_key(In in, Args args) {
  const auto& dict = expect<Dict>(in, args[0]);
  if (dict.rest) in.gaps.give_up(dict.rest);
  if (dict.entries.empty()) in.gaps.give_up("this call is not modelled with these arguments");
  return dict.entries.back().first;
}

/// Ours are not Python's, and may differ from run to run. So only a `__hash__` gets them, to hand them back.
template <bool kIsPlain>
Value hash_for_program(In in, Args args) {
  const std::optional<int64_t> hash = hash_of(in, args[0], kIsPlain);
  constexpr int64_t kModulus = (int64_t{1} << 61) - 1;
  const std::optional<Expr> whole = unboxed(args[0]).whole();
  if (whole && !args[0].object() && whole->bounds().within({0, kModulus - 1})) return *whole;
  for (const Frame* frame = &in.frame(); hash && frame; frame = frame->caller) {
    if (frame->scope->code && frame->scope->code->name == "__hash__"_n) return Expr(*hash);
  }
  mark(in, "hash");
  return in.builder.opaque(-2 * kModulus, 2 * kModulus);
}

constexpr auto kCollectionPrimitives = std::to_array<Primitive>({
    {"add_members", 2, add_members},
    {"extend_list", 2, extend_list},
    {"hash", 1, hash_for_program<false>},
    {"last_key", 1, last_key},
    {"own_hash", 1, hash_for_program<true>},
    {"sort", 3, sort_by_ranks},
    {"update", 2, update_dict},
});

}  // namespace

std::span<const Primitive> collection_primitives() { return kCollectionPrimitives; }

}  // namespace shapeproof::python
