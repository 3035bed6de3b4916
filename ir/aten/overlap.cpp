// PyTorch compares two views only if neither has gaps. They must then be apart, or have the same place and strides.
#include "overlap.h"

#include <ranges>
#include <utility>

#include "arguments.h"
#include "producers.h"
#include "shapeproof/ir/history.h"

namespace shapeproof::ir::aten {
namespace {

/// Where a view's elements lie in those of a contiguous tensor.
struct Window {
  Shape dims;
  Shape strides;
  Expr offset = 0;
  Cond is_shared = true;  ///< Nothing on the way made a copy.

  Expr end() const {
    Expr last = offset;
    for (size_t axis = 0; axis < dims.size(); ++axis) last = last + (dims[axis] - 1) * strides[axis];
    return last + 1;
  }

  Cond has_strides(const Shape& others) const {
    Cond is_equal = true;
    for (size_t axis = 0; axis < dims.size(); ++axis)
      is_equal = is_equal && (dims[axis] == 1 || strides[axis] == others[axis]);
    return is_equal;
  }

  Cond is_dense() const {
    Cond is_spread = !is_empty(dims) && end() - offset == product(dims);
    for (size_t axis = 0; axis < dims.size(); ++axis) is_spread = is_spread && (dims[axis] == 1 || strides[axis] != 0);
    return is_spread;
  }
};

Shape contiguous_strides(const Shape& dims) {
  Shape strides;
  for (int64_t axis = 0; axis < std::ssize(dims); ++axis) strides.push_back(product(part_of(dims, axis + 1)));
  return strides;
}

bool stays_in_place(const Made& value) {
  return value.op.ends_with('_') || value.is_by(" alias select_scatter write ");
}

bool may_share_memory(const Made& value) { return stays_in_place(value) || is_view(value.operation.call->name); }

/// The last value of which both are views.
std::optional<ValueId> common_base(Builder& builder, ValueId a, ValueId b) {
  while (a != b) {
    ValueId& later = a > b ? a : b;
    const Made value = made(builder, later);
    if (!may_share_memory(value)) return std::nullopt;
    later = value.input(0);
  }
  return a;
}

std::optional<Window> after_view(Builder& builder, Window window, ValueId id) {
  const Made value = made(builder, id);
  if (stays_in_place(value)) return window;
  const Shape before = std::exchange(window.dims, value.tensor.dims);
  Shape& strides = window.strides;
  const int64_t rank = std::max<int64_t>(std::ssize(before), 1);
  const auto numbers = [&](size_t input) { return builder.integers(made(builder, value.input(input)).tensor); };
  const auto axis_in = [&](size_t input) { return (builder.fix(numbers(input).at(0)) + rank) % rank; };

  if (value.op == "transpose") {
    if (!strides.empty()) std::swap(strides[axis_in(1)], strides[axis_in(2)]);
  } else if (value.op == "permute") {
    Shape moved;
    for (const Expr axis : numbers(1)) moved.push_back(strides[(builder.fix(axis) + rank) % rank]);
    strides = moved;
  } else if (value.is_by(" narrow select slice ")) {
    const int64_t axis = axis_in(1);
    const Expr start = value.has(2) ? numbers(2).at(0) : 0;
    window.offset = window.offset + strides[axis] * builder.choose(start >= 0, start, max(start + before[axis], 0));
    if (value.op == "slice") strides[axis] = strides[axis] * numbers(4).at(0);
    if (value.op == "select") strides.erase(strides.begin() + axis);
  } else if (value.op == "split_with_sizes") {
    const int64_t axis = axis_in(2);
    for (size_t part = 0; value.operation.outputs[part] != id; ++part)
      window.offset = window.offset + strides[axis] * made(builder, value.operation.outputs[part]).tensor.dim(axis);
  } else if (value.op == "unsqueeze") {
    const int64_t axis = (builder.fix(numbers(1).at(0)) + value.tensor.rank()) % value.tensor.rank();
    strides.insert(strides.begin() + axis, axis < std::ssize(before) ? before[axis] * strides[axis] : 1);
  } else if (value.op == "expand") {
    const size_t added = window.dims.size() - before.size();
    for (size_t axis = 0; axis < before.size(); ++axis)
      strides[axis] = builder.choose(before[axis] == window.dims[added + axis], strides[axis], 0);
    strides.insert(strides.begin(), added, 0);
  } else {
    const Cond is_contiguous = Window{before, strides}.has_strides(contiguous_strides(before));
    if (value.op == "unfold" || (value.op != "contiguous" && !builder.holds(is_contiguous))) return std::nullopt;
    window.is_shared = window.is_shared && is_contiguous;
    strides = contiguous_strides(window.dims);
  }
  return window;
}

std::optional<Window> window_in(Builder& builder, ValueId base, ValueId id) {
  std::vector<ValueId> views;
  for (; id != base; id = made(builder, id).input(0)) views.push_back(id);
  const Shape& dims = made(builder, base).tensor.dims;
  std::optional<Window> window = Window{dims, contiguous_strides(dims)};
  for (const ValueId view : std::views::reverse(views)) {
    if (window) window = after_view(builder, *window, view);
  }
  return window;
}

}  // namespace

void require_no_overlap(Op& op, size_t input) {
  Builder& builder = op.builder();
  std::optional<ValueId> base = common_base(builder, op.input_id(0), op.input_id(input));
  if (!base) return;
  std::optional<Window> target;
  std::optional<Window> source;
  const auto locate = [&] {
    target = window_in(builder, *base, op.input_id(0));
    source = window_in(builder, *base, op.input_id(input));
  };
  locate();
  if (target && source && target->offset.is(source->offset) && is_same(target->dims, source->dims) &&
      is_same(target->strides, source->strides))
    return;
  while (made(builder, *base).tensor.may_be_strided && may_share_memory(made(builder, *base)))
    base = made(builder, *base).input(0);
  locate();
  constexpr const char* kDoubt = "it fails if what is written in place overlaps what is read";
  if (!target || !source || made(builder, *base).tensor.may_be_strided) return op.unsure_if(true, kDoubt);

  // An assignment first expands the value to the shape of the target.
  const bool expands = op.flag("expands");
  const Cond is_compared = target->is_shared && source->is_shared && target->is_dense() && source->is_dense() &&
                           (!expands || product(source->dims) == product(target->dims));
  const Cond meets = is_compared && target->offset < source->end() && source->offset < target->end();
  const bool has_same_rank = target->dims.size() == source->dims.size();
  const Cond may_be_same = target->offset == source->offset && target->end() == source->end() &&
                           (has_same_rank ? target->has_strides(source->strides) : Cond(expands));
  op.require(!meets || may_be_same, Problem::InvalidArgument,
             "what is written in place, {}, overlaps another view that is read, {}; clone() that one", target->dims,
             source->dims);
  // The strides of axes of size 1 count too, and are not followed in full.
  Cond is_same_view = has_same_rank;
  for (size_t axis = 0; has_same_rank && axis < target->dims.size(); ++axis)
    is_same_view = is_same_view && target->strides[axis] == source->strides[axis];
  op.unsure_if(meets && may_be_same && !is_same_view, kDoubt);
}

}  // namespace shapeproof::ir::aten
