// Operators that look values up among others.
#include <algorithm>

#include "../history/positions.h"
#include "numbers.h"
#include "shapeproof/ir/aten/history.h"

namespace shapeproof::ir::aten {
namespace {

void output_insertion_points(Op& op, Expr boundaries) {
  Tensor points = chosen_positions(op.tensor("self").dims, boundaries + 1);
  if (op.flag("out_int32")) points.type = DType::Int32;
  op.output_as_is(std::move(points), {.strides = Strides::Contiguous});
  require_exact_outs(op);
}

void bucketize(Op& op) { output_insertion_points(op, op.tensor("boundaries", 1).dim(0)); }

void search_sorted(Op& op) {
  const Tensor& sorted = op.tensor_of_least_rank("sorted_sequence", 1);
  require_word(op, "side", {"left", "right"});
  if (op.text("side") == "left" && op.flag("right"))
    op.fail(Problem::InvalidArgument, "side='left' contradicts right=True");
  if (sorted.rank() > 1) op.expect_shape("self", with_dim(sorted.dims, -1, op.tensor("self", sorted.rank()).dim(-1)));
  if (op.has("sorter")) {
    op.common_type(op.tensor("sorter").type, DType::Int64);
    op.expect_shape("sorter", sorted.dims);
    require_positions(op, op.id("sorter"), sorted.dim(-1), 0);
  }
  output_insertion_points(op, sorted.dim(-1));
}

void is_element(Op& op) {
  for (const size_t input : {0U, 1U}) {
    if (const DType type = op.input(input).type; (kBool | kComplex).has(type))
      op.fail(Problem::TypeMismatch, "it does not take the type {}", std::string(name_of(type)));
  }
  op.output(DType::Bool, op.input(0).dims, Strides::Plain);
}

/// What `unique` compares: the slices along an axis, or else single elements.
struct Items {
  Shape before;
  Expr count;
  Shape after;

  Shape dims_of(Expr items) const { return joined(joined(before, {items}), after); }
};

Items items_to_compare(Op& op) {
  const Tensor& x = op.self();
  if (!op.has("dim")) return {{}, x.size(), {}};
  if (x.rank() == 0)
    op.fail(Problem::IndexOutOfRange, "there is no axis {} in the shape {}", op.integer("dim"), x.dims);
  const int64_t axis = op.axis("dim", x.rank());
  Items items{part_of(x.dims, 0, axis), x.dim(axis), part_of(x.dims, axis + 1)};
  op.require(!is_empty(items.dims_of(1)), Problem::InputTooSmall, "the slices along axis {} of {} are empty", axis,
             x.dims);
  return items;
}

/// Each item that is kept, with how often it occurs.
using Tally = std::vector<std::pair<std::vector<double>, int64_t>>;

std::optional<Tally> known_tally(Op& op, const Items& items, bool sorts) {
  const std::optional<std::vector<KnownFloat>> values = known_floats(op.builder(), op.self_id());
  if (!values || values->empty() || !std::ranges::all_of(*values, &KnownFloat::is_exact)) return std::nullopt;
  std::vector<std::vector<double>> each(items.count.known().value_or(1));
  const auto step = static_cast<size_t>(product(items.after).known().value_or(1));
  for (size_t position = 0; position < values->size(); ++position)
    each[position / step % each.size()].push_back((*values)[position].value);
  if (sorts) std::ranges::sort(each);
  Tally tally;
  for (std::vector<double>& item : each) {
    if (tally.empty() || tally.back().first != item) tally.emplace_back(std::move(item), 0);
    ++tally.back().second;
  }
  return tally;
}

Expr count_of_distinct(Op& op, const Items& items, const std::optional<Extremes>& bounds, bool sorts) {
  const Expr most =
      bounds && sorts && !op.has("dim") ? op.least(items.count, max(bounds->hi - bounds->lo + 1, 1)) : items.count;
  return op.holds(most <= 1) ? most : op.data_dependent_size(op.least(items.count, 1), most);
}

/// The distinct items, which of those each item is, and how often each occurs.
void distinct_items(Op& op) {
  constexpr size_t kMaxListed = 256;
  const Tensor& x = op.self();
  const bool sorts = !op.is("unique_consecutive");
  const Items items = items_to_compare(op);
  const std::optional<Tally> tally = known_tally(op, items, sorts);
  const std::optional<Extremes> bounds = extremes_of(op.workspace(), x);
  const Expr count = tally ? Expr(std::ssize(*tally)) : count_of_distinct(op, items, bounds, sorts);

  Tensor values{x.type, items.dims_of(count), {.bounds = bounds}};
  Tensor counts{DType::Int64, {count}, {.bounds = Extremes{1, items.count}}, Source::Counts};
  if (tally && tally->size() <= kMaxListed && (!sorts || op.flag("sorted"))) {
    counts = {DType::Int64, {count}};
    for (const auto& [item, occurrences] : *tally) {
      if (is_integral(x.type) && !op.has("dim"))
        values.contents.elements.emplace_back(Expr(static_cast<int64_t>(item[0])));
      counts.contents.elements.emplace_back(Expr(occurrences));
    }
  }
  // What is not asked for is empty on some devices, and filled in on others.
  const auto output_if = [&](Name flag, Tensor tensor) {
    op.output_as_is(
        op.flag(flag) ? std::move(tensor) : Tensor{DType::Int64, {op.data_dependent_size()}, {}, Source::Counts},
        {.strides = Strides::Contiguous});
  };
  op.output(std::move(values),
            {op.self_id(), Elements::Picked, items.before.empty() ? Strides::Contiguous : Strides::Unknown});
  output_if("return_inverse", chosen_positions(op.has("dim") ? Shape{items.count} : x.dims, count, true));
  output_if("return_counts", std::move(counts));
}

constexpr auto kSearching = std::to_array<Operator>({
    {"_unique2", distinct_items, {First, kComplex}},
    {"bucketize", bucketize, {Common, kBool | kComplex}},
    {"isin", is_element},
    {"searchsorted", search_sorted, {Common, kBool | kComplex}},
    {"unique_consecutive", distinct_items, {First, kComplex}},
    {"unique_dim", distinct_items, {First, kComplex}},
});

}  // namespace

std::span<const Operator> searching_operators() { return kSearching; }

}  // namespace shapeproof::ir::aten
