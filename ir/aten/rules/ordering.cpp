// Operators that pick or arrange elements by their order.
#include <algorithm>

#include "../history/positions.h"
#include "arithmetic.h"
#include "numbers.h"
#include "reductions.h"
#include "shapeproof/ir/aten/history.h"

namespace shapeproof::ir::aten {
namespace {

/// Where the extreme of each lane lies, if the elements are known and rounding cannot change it.
std::vector<Scalar> known_extreme_positions(Op& op, bool is_max) {
  constexpr int64_t kMaxLanes = 256;
  const Tensor& x = op.self();
  const std::optional<std::vector<KnownFloat>> values = known_floats(op.builder(), op.self_id());
  if (!values || values->empty()) return {};
  const int64_t length = lane_length(op).known().value_or(1);
  const int64_t step =
      op.has("dim") ? product(part_of(x.dims, op.axis("dim", x.rank()) + 1)).known().value_or(1) : int64_t{1};
  if (std::ssize(*values) / length > kMaxLanes) return {};
  std::vector<Scalar> found;
  for (int64_t lane = 0; lane < std::ssize(*values) / length; ++lane) {
    const auto at = [&](int64_t index) { return values->at((lane / step * length + index) * step + lane % step); };
    int64_t best = 0;
    for (int64_t index = 1; index < length; ++index) {
      if (at(index).may_straddle(at(best).value) || at(best).may_straddle(at(index).value)) return {};
      if (is_max ? at(index).value > at(best).value : at(index).value < at(best).value) best = index;
    }
    found.emplace_back(Expr(best));
  }
  return found;
}

template <bool kIsMax>
void extreme_position(Op& op) {
  Tensor positions = chosen_positions(shape_of_picks(op), lane_length(op));
  if (std::vector<Scalar> known = known_extreme_positions(op, kIsMax); !known.empty())
    positions = {DType::Int64, positions.dims, {.elements = std::move(known)}};
  op.output_as_is(std::move(positions), {.strides = Strides::Contiguous});
}

void output_extreme(Op& op, bool is_max) {
  output_within(op, shape_of_picks(op), Elements::Picked);
  Tensor& result = op.last_output();
  const std::optional<Extremes> bounds = extremes_of(op.workspace(), op.self());
  if (bounds && bounds->attained && (result.size().is(1) || bounds->lo.is(bounds->hi)))
    result.contents = {.formula = is_max ? bounds->hi : bounds->lo};
}

void extreme_values(Op& op) {
  if (!op.is("amax")) output_extreme(op, false);
  if (!op.is("amin")) output_extreme(op, true);
  require_exact_outs(op);
}

/// Of two tensors, of all of one, or along an axis and then with its position.
template <bool kIsMax>
void extreme(Op& op) {
  if (op.has("other")) return output_combined(op, kIsMax ? Binary::Max : Binary::Min);
  output_extreme(op, kIsMax);
  if (op.has("dim")) extreme_position<kIsMax>(op);
}

void kth_smallest(Op& op) {
  output_within(op, shape_of_picks(op), Elements::Picked);
  const Expr k = op.integer("k");
  op.require(k >= 1 && k <= lane_length(op), Problem::InputTooSmall, "there is no element number {} among {}", k,
             lane_length(op));
  output_origins(op);
}

void top_k(Op& op) {
  const Tensor& x = op.self();
  const Expr k = op.integer("k");
  const Expr length = lane_length(op);
  op.require(k >= 0 && k <= length, Problem::InputTooSmall, "cannot take the top {} of {}", k, length);
  const Shape dims = x.rank() == 0 ? x.dims : with_dim(x.dims, op.axis("dim", x.rank()), k);
  output_within(op, dims, Elements::Picked);
  op.output_as_is(chosen_positions(dims, length, op.holds(k == length)), {.strides = Strides::Contiguous});
}

void sort(Op& op) {
  const Tensor& x = op.self();
  const Tensor order = chosen_positions(x.dims, lane_length(op), true);
  if (!op.is("argsort"))
    op.output({x.type, x.dims, {.bounds = extremes_of(op.workspace(), x)}},
              {op.self_id(), Elements::Picked, Strides::Dense});
  if (!op.is("msort")) op.output(order, {.source = op.self_id(), .strides = Strides::Dense});
}

constexpr auto kOrdering = std::to_array<Operator>({
    {"amax", extreme_values, {First, kComplex}},
    {"amin", extreme_values, {First, kComplex}},
    {"aminmax", extreme_values, {First, kComplex}},
    {"argmax", extreme_position<true>, {First, kBool | kComplex}},
    {"argmin", extreme_position<false>, {First, kBool | kComplex}},
    {"argsort", sort, {First, kComplex}},
    {"kthvalue", kth_smallest, {First, kNone, kBool | kComplex}},
    {"max", extreme<true>, {Common, kComplex}},
    {"min", extreme<false>, {Common, kComplex}},
    {"msort", sort, {First, kComplex}},
    {"sort", sort, {First, kComplex}},
    {"topk", top_k, {First, kBool | kComplex}},
});

}  // namespace

std::span<const Operator> ordering_operators() { return kOrdering; }

}  // namespace shapeproof::ir::aten
