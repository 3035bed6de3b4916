// PyTorch compares two views only if neither has gaps. They must then be apart, or have the same place and strides.
#include "overlap.h"

#include <ranges>
#include <utility>

#include "layout.h"
#include "producers.h"
#include "shapeproof/ir/aten/history.h"
#include "shapeproof/ir/aten/stand_ins.h"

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

bool splits_last_axis(const Shape& from, const Shape& to) {
  return !from.empty() && to.size() >= from.size() &&
         is_same(part_of(from, 0, -1), part_of(to, 0, std::ssize(from) - 1));
}

/// The last value of which both are views.
std::optional<ValueId> common_base(Builder& builder, ValueId a, ValueId b) {
  while (a != b) {
    ValueId& later = a > b ? a : b;
    const Made value = made(builder, later);
    if (!value.derivation.shares_memory) return std::nullopt;
    later = value.derivation.source;
  }
  return a;
}

std::optional<Window> after_view(Builder& builder, Window window, ValueId id) {
  const Made value = made(builder, id);
  const Derivation& view = value.derivation;
  // Strides count elements, which here change their size.
  if (bytes_per_element(value.tensor.type) != bytes_per_element(made(builder, view.source).tensor.type))
    return std::nullopt;
  if (view.strides == Strides::Kept) return window;
  const Shape before = std::exchange(window.dims, value.tensor.dims);
  Shape& strides = window.strides;
  const int64_t axis = view.axis;
  if (view.strides == Strides::Permuted) {
    Shape moved;
    for (const int64_t source : view.order) moved.push_back(strides[source]);
    strides = moved;
  } else if (view.strides == Strides::Sliced || view.strides == Strides::Selected) {
    const Expr stated = builder.choose(view.start >= 0, view.start, max(view.start + before[axis], 0));
    const Expr start = builder.choose(stated <= before[axis], stated, before[axis]);
    window.offset = window.offset + strides[axis] * start;
    strides[axis] = strides[axis] * view.step;
    if (view.strides == Strides::Selected) strides.erase(strides.begin() + axis);
  } else if (view.strides == Strides::Unsqueezed) {
    strides.insert(strides.begin() + axis, axis < std::ssize(before) ? before[axis] * strides[axis] : 1);
  } else if (view.strides == Strides::Expanded) {
    const size_t added = window.dims.size() - before.size();
    for (size_t kept = 0; kept < before.size(); ++kept)
      strides[kept] = builder.choose(before[kept] == window.dims[added + kept], strides[kept], 0);
    strides.insert(strides.begin(), added, 0);
  } else if (view.strides == Strides::Reshaped && is_same(window.dims, joined({1}, before))) {
    strides.insert(strides.begin(), before.empty() ? 1 : before[0] * strides[0]);
  } else if (view.strides == Strides::Reshaped && splits_last_axis(before, window.dims)) {
    const Expr unit = strides.back();
    strides.pop_back();
    for (const Expr stride : contiguous_strides(part_of(window.dims, std::ssize(strides))))
      strides.push_back(stride * unit);
  } else {
    const Cond is_contiguous = Window{before, strides}.has_strides(contiguous_strides(before));
    if (view.strides != Strides::Contiguous && (view.strides != Strides::Reshaped || !builder.holds(is_contiguous)))
      return std::nullopt;
    window.is_shared = window.is_shared && is_contiguous;
    strides = contiguous_strides(window.dims);
  }
  return window;
}

std::optional<Window> window_in(Builder& builder, ValueId base, ValueId id, const Shape& strides_of_base) {
  std::vector<ValueId> views;
  for (; id != base; id = made(builder, id).derivation.source) views.push_back(id);
  std::optional<Window> window = Window{made(builder, base).tensor.dims, strides_of_base};
  for (const ValueId view : std::views::reverse(views)) {
    if (window) window = after_view(builder, *window, view);
  }
  return window;
}

std::optional<Window> window_in(Builder& builder, ValueId base, ValueId id) {
  return window_in(builder, base, id, contiguous_strides(made(builder, base).tensor.dims));
}

bool repeats_nothing(Builder& builder, ValueId id) {
  for (; made(builder, id).derivation.shares_memory; id = made(builder, id).derivation.source) {
    const Elements elements = made(builder, id).derivation.elements;
    if (elements != Elements::InOrder && elements != Elements::Moved && elements != Elements::Part) return false;
  }
  return !made(builder, id).is_by({"any_layout", "empty_strided", "new_empty_strided", kStandIn});
}

}  // namespace

std::optional<Shape> strides_of(Builder& builder, ValueId id) {
  ValueId base = id;
  const auto is_view = [](const Made& value) {
    return value.derivation.shares_memory && value.derivation.strides != Strides::ChannelsLast;
  };
  while (made(builder, base).tensor.may_be_strided && is_view(made(builder, base)))
    base = made(builder, base).derivation.source;
  const std::optional<Shape> of_base = dense_strides_of(builder, base);
  const std::optional<Window> window = of_base ? window_in(builder, base, id, *of_base) : std::nullopt;
  return window ? std::optional(window->strides) : std::nullopt;
}

void require_distinct_elements(Op& op, ValueId written) {
  const Made target = made(op.builder(), written);
  if (!target.tensor.may_be_strided || !target.derivation.shares_memory) return;
  const Shape& dims = target.tensor.dims;
  const Shape strides = strides_of(op.builder(), written).value_or(Shape());
  Cond repeats = false;
  for (size_t axis = 0; axis < strides.size(); ++axis) repeats = repeats || (strides[axis] == 0 && dims[axis] > 1);
  op.require(!repeats || is_empty(dims), Problem::InvalidArgument,
             "what is written in place, {}, is expanded, so that its elements share memory; clone() it first", dims);
}

bool may_overlap(Builder& builder, ValueId a, ValueId b) { return common_base(builder, a, b).has_value(); }

void require_no_overlap(Op& op, ValueId written, ValueId read) {
  Builder& builder = op.builder();
  std::optional<ValueId> base = common_base(builder, written, read);
  if (!base) return;
  std::optional<Window> target;
  std::optional<Window> source;
  const auto locate = [&] {
    target = window_in(builder, *base, written);
    source = window_in(builder, *base, read);
  };
  locate();
  if (target && source && target->offset.is(source->offset) && is_same(target->dims, source->dims) &&
      is_same(target->strides, source->strides))
    return;
  // Different elements of a tensor that repeats none lie apart, whatever its strides are.
  if (target && source && builder.holds(target->end() <= source->offset || source->end() <= target->offset) &&
      repeats_nothing(builder, *base))
    return;
  while (made(builder, *base).tensor.may_be_strided && made(builder, *base).derivation.shares_memory)
    base = made(builder, *base).derivation.source;
  locate();
  if (!target || !source || made(builder, *base).tensor.may_be_strided) return op.unsure_if(true, kMayOverlap);

  const Cond is_compared = target->is_shared && source->is_shared && target->is_dense() && source->is_dense();
  const Cond meets = is_compared && target->offset < source->end() && source->offset < target->end();
  const bool has_same_rank = target->dims.size() == source->dims.size();
  const Cond may_be_same = target->offset == source->offset && target->end() == source->end() &&
                           (has_same_rank ? target->has_strides(source->strides) : Cond(false));
  op.require(!meets || may_be_same, Problem::InvalidArgument,
             "what is written in place, {}, overlaps another view that is read, {}; clone() that one", target->dims,
             source->dims);
  // The strides of axes of size 1 count too, and are not followed in full.
  Cond is_same_view = has_same_rank;
  for (size_t axis = 0; has_same_rank && axis < target->dims.size(); ++axis)
    is_same_view = is_same_view && target->strides[axis] == source->strides[axis];
  op.unsure_if(meets && may_be_same && !is_same_view, kMayOverlap);
}

}  // namespace shapeproof::ir::aten

namespace shapeproof::ir {

std::optional<Placement> placement_of(Builder& builder, ValueId id) {
  ValueId root = id;
  while (aten::made(builder, root).derivation.shares_memory) root = aten::made(builder, root).derivation.source;
  const aten::Made owner = aten::made(builder, root);
  const std::optional<aten::Window> window =
      owner.tensor.may_be_strided ? std::nullopt : aten::window_in(builder, root, id);
  if (!window || !builder.holds(window->is_shared)) {
    const Tensor& x = aten::made(builder, id).tensor;
    return x.may_be_strided ? std::nullopt : std::optional(Placement{aten::contiguous_strides(x.dims)});
  }
  // What a branch or a loop gives may itself be a view.
  if (!owner.operation.call->schema) return Placement{window->strides};
  return Placement{window->strides, Placement::InStorage{window->offset, owner.tensor.size()}};
}

Cond is_contiguous(const Shape& dims, const Shape& strides) {
  return is_empty(dims) || aten::Window{dims, strides}.has_strides(aten::contiguous_strides(dims));
}

}  // namespace shapeproof::ir
