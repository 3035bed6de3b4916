// Most tensors are plainly contiguous, and few of the rest meet a `view`. So a layout is not carried along, but
// traced back through the operators when it is needed. It is a set of alternatives, since kernels differ in the
// format that they pick, and a reshape copies at some sizes and not at others.
#include "layout.h"

#include <algorithm>
#include <numeric>
#include <ranges>
#include <set>

#include "../op.h"
#include "producers.h"

namespace shapeproof::ir::aten {
namespace {

constexpr size_t kMaxTraced = 256;
constexpr size_t kMaxOperandsTraced = 16;
constexpr size_t kMaxAlternatives = 8;
constexpr size_t kMaxAxesThatMayBeOne = 6;

struct Place {
  int64_t axis;
  bool may_have_gap = false;  ///< One step of the axis before it may be longer than the whole of this one.
  bool operator==(const Place&) const = default;
};

/// The axes from the longest stride to the shortest. One that is left out has size 1.
using Order = std::vector<Place>;
/// The tensor has one of these orders. With none, nothing is known.
using Layout = std::vector<Order>;

template <class Predicate>
Order without(const Order& order, const Predicate& is_dropped) {
  Order kept;
  bool may_have_gap = false;
  for (const Place& place : order) {
    may_have_gap |= place.may_have_gap;
    if (is_dropped(place.axis)) continue;
    kept.push_back({place.axis, may_have_gap && !kept.empty()});
    may_have_gap = false;
  }
  return kept;
}

size_t position_in(const Order& order, int64_t axis) {
  return static_cast<size_t>(std::ranges::find(order, axis, &Place::axis) - order.begin());
}

/// Drops the axes of size 1, and each order that is another one at some sizes.
Layout simplified(Layout layout, const Shape& dims) {
  for (Order& order : layout) order = without(order, [&](int64_t axis) { return dims[axis].known() == 1; });
  std::ranges::stable_sort(layout, std::greater{}, &Order::size);
  Layout kept;
  for (const Order& order : layout) {
    const auto is_absent = [&](int64_t axis) { return position_in(order, axis) == order.size(); };
    if (std::ranges::none_of(kept, [&](const Order& other) { return without(other, is_absent) == order; }))
      kept.push_back(order);
  }
  return kept.size() <= kMaxAlternatives ? kept : Layout{};
}

Order row_major(int64_t rank) {
  Order order;
  for (int64_t axis = 0; axis < rank; ++axis) order.push_back({axis});
  return order;
}

Layout densely_copied(Layout layout) {
  for (Order& order : layout) {
    for (Place& place : order) place.may_have_gap = false;
  }
  return layout;
}

/// Neighbouring axes of two shapes that hold the same elements.
struct AxisGroup {
  std::vector<int64_t> from;
  std::vector<int64_t> to;
};

std::vector<AxisGroup> matched_axes(Builder& builder, const Shape& from, const Shape& to) {
  const auto long_axes = [](const Shape& dims) {
    std::vector<int64_t> axes;
    for (int64_t axis = 0; axis < std::ssize(dims); ++axis) {
      if (dims[axis].known() != 1) axes.push_back(axis);
    }
    return axes;
  };
  const auto size_of = [](const Shape& dims, std::span<const int64_t> axes) {
    return std::accumulate(axes.begin(), axes.end(), Expr(1), [&](Expr all, int64_t axis) { return all * dims[axis]; });
  };
  // Splits a group at its first boundary. Both sides hold as many elements, so either half may show it.
  const auto split_off = [&](AxisGroup& rest, const auto& are_equal) -> std::optional<AxisGroup> {
    const std::span<const int64_t> a = rest.from;
    const std::span<const int64_t> b = rest.to;
    for (size_t i = 1; i < a.size(); ++i) {
      for (size_t j = 1; j < b.size(); ++j) {
        if (!are_equal(size_of(from, a.first(i)), size_of(to, b.first(j))) &&
            !are_equal(size_of(from, a.subspan(i)), size_of(to, b.subspan(j))))
          continue;
        const auto take = [](std::vector<int64_t>& axes, size_t count) {
          std::vector<int64_t> front(axes.begin(), axes.begin() + static_cast<ptrdiff_t>(count));
          axes.erase(axes.begin(), axes.begin() + static_cast<ptrdiff_t>(count));
          return front;
        };
        return AxisGroup{take(rest.from, i), take(rest.to, j)};
      }
    }
    return std::nullopt;
  };
  const auto refined = [&](const std::vector<AxisGroup>& coarse, const auto& are_equal) {
    std::vector<AxisGroup> groups;
    for (AxisGroup rest : coarse) {
      while (std::optional<AxisGroup> first = split_off(rest, are_equal)) groups.push_back(std::move(*first));
      groups.push_back(std::move(rest));
    }
    return groups;
  };
  // The solver is asked only about what is not plain to see.
  return refined(refined({{long_axes(from), long_axes(to)}}, [](Expr a, Expr b) { return a.is(b); }),
                 [&](Expr a, Expr b) { return builder.holds(a == b); });
}

enum class Viewable : uint8_t { Always, UnlessGapped, NotByMerging, Unknown };

/// Whether each group's axes lie together in memory, given that all those in `order` are longer than 1.
Viewable viewable(const Order& order, const std::vector<AxisGroup>& groups) {
  Viewable verdict = Viewable::Always;
  for (const AxisGroup& group : groups) {
    std::optional<size_t> last;
    for (const int64_t axis : group.from) {
      const size_t position = position_in(order, axis);
      if (position == order.size()) continue;
      const bool is_next = !last || position == *last + 1;
      if (!is_next && group.to.size() == 1) return Viewable::NotByMerging;
      if (!is_next || (last && order[position].may_have_gap))
        verdict = std::max(verdict, group.to.size() == 1 ? Viewable::UnlessGapped : Viewable::Unknown);
      last = position;
    }
  }
  return verdict;
}

Order viewed(const Order& order, const std::vector<AxisGroup>& groups) {
  Order result;
  std::set<const AxisGroup*> placed;
  for (const Place& place : order) {
    const auto group = std::ranges::find_if(
        groups, [&](const AxisGroup& each) { return std::ranges::count(each.from, place.axis) > 0; });
    if (group == groups.end() || !placed.insert(&*group).second) continue;
    for (const int64_t axis : group->to) result.push_back({axis, place.may_have_gap && axis == group->to.front()});
  }
  return result;
}

/// A reshape is a view where it can be, and otherwise a contiguous copy.
Layout after_reshape(Builder& builder, const Layout& layout, const Shape& from, const Shape& to) {
  if (layout.empty()) return {};
  const std::vector<AxisGroup> groups = matched_axes(builder, from, to);
  Layout result;
  for (const Order& order : layout) {
    if (viewable(order, groups) == Viewable::Always) {
      result.push_back(viewed(order, groups));
      continue;
    }
    result.push_back(row_major(std::ssize(to)));
    // An axis of size 1 is in nobody's way.
    const Order doubtful = without(order, [&](int64_t axis) { return from[axis].bounds().lo > 1; });
    if (doubtful.size() > kMaxAxesThatMayBeOne) return {};
    for (size_t ones = 0; ones < size_t{1} << doubtful.size(); ++ones) {
      const Order shorter =
          without(order, [&](int64_t axis) { return (ones >> position_in(doubtful, axis) & 1) != 0; });
      const Viewable verdict = viewable(shorter, groups);
      if (verdict == Viewable::Unknown) return {};
      if (verdict != Viewable::NotByMerging) result.push_back(viewed(shorter, groups));
    }
  }
  return result;
}

Layout after_permutation(Layout layout, const std::vector<int64_t>& sources) {
  for (Order& order : layout) {
    for (Place& place : order) place.axis = std::ranges::find(sources, place.axis) - sources.begin();
  }
  return layout;
}

Layout after_slice(Layout layout, int64_t axis, bool skips_elements) {
  for (Order& order : layout) {
    const size_t position = position_in(order, axis);
    if (position < order.size()) order[position].may_have_gap = true;
    if (skips_elements && position + 1 < order.size()) order[position + 1].may_have_gap = true;
  }
  return layout;
}

Layout after_select(Layout layout, int64_t axis) {
  layout = after_slice(std::move(layout), axis, false);
  for (Order& order : layout) {
    order = without(order, [&](int64_t other) { return other == axis; });
    for (Place& place : order) place.axis -= place.axis > axis ? 1 : 0;
  }
  return layout;
}

bool is_long(Expr size) { return size.bounds().lo > 1; }

Order channels_last_order(int64_t rank) {
  Order order = row_major(rank);
  std::rotate(order.begin() + 1, order.begin() + 2, order.end());
  return order;
}

class Tracer {
 public:
  explicit Tracer(Builder& builder) : builder_(builder) {}

  Layout layout_of(ValueId id) {
    std::vector<ValueId> chain{id};
    while (tensor(chain.back()).may_be_strided && chain.size() < kMaxTraced) {
      const std::optional<ValueId> source = deciding_input(chain.back());
      if (!source) break;
      chain.push_back(*source);
    }
    Layout layout;
    for (const ValueId step : std::views::reverse(chain)) {
      const Tensor& result = tensor(step);
      layout = simplified(result.may_be_strided ? after(step, std::move(layout)) : Layout{row_major(result.rank())},
                          result.dims);
    }
    return layout;
  }

 private:
  const Tensor& tensor(ValueId id) const { return std::get<Tensor>(builder_.value(id)); }

  /// The input whose layout the result's follows from.
  std::optional<ValueId> deciding_input(ValueId id) {
    const Made value = made(builder_, id);
    if (value.derivation.strides != Strides::Elementwise)
      return value.derivation.source != kAbsent ? std::optional(value.derivation.source) : std::nullopt;
    // The first operand with a stride for two axes decides their order. One that is broadcast has none for some.
    for (const ValueId input : value.operation.inputs) {
      const Shape& own = tensor(input).dims;
      const auto are_equal = [&](Expr a, Expr b) { return a.is(b) || builder_.holds(a == b); };
      if (std::ranges::equal(own, value.tensor.dims, are_equal)) return input;
      // A power of a number is laid out afresh.
      if (own.size() > 1 || value.op == "pow") break;
    }
    return std::nullopt;
  }

  /// `layout` is that of the deciding input.
  Layout after(ValueId id, Layout layout) {
    const Made value = made(builder_, id);
    const Derivation& step = value.derivation;
    switch (step.strides) {
      case Strides::Unknown:
      case Strides::Plain: break;
      case Strides::Contiguous: return {row_major(value.tensor.rank())};
      case Strides::Elementwise:
        if (layout.empty() && has_operands_in_row_order(value)) return {row_major(value.tensor.rank())};
        [[fallthrough]];
      case Strides::Dense: return densely_copied(std::move(layout));
      case Strides::ChannelsLast: return {channels_last_order(value.tensor.rank())};
      case Strides::Format:
      case Strides::FormatOrDense: return after_layer(value, std::move(layout));
      case Strides::Either: return layouts_of_all(value.operation.inputs);
      case Strides::Kept: return layout;
      case Strides::Reshaped:
      case Strides::Unsqueezed: return after_reshape(builder_, layout, tensor(step.source).dims, value.tensor.dims);
      case Strides::Permuted: return after_permutation(std::move(layout), step.order);
      case Strides::Sliced: return after_slice(std::move(layout), step.axis, !step.step.is(1));
      case Strides::Selected: return after_select(std::move(layout), step.axis);
      case Strides::Expanded: break;
    }
    return value.tensor.rank() == 0 ? Layout{{}} : Layout{};
  }

  Layout layouts_of_all(const std::vector<ValueId>& ids) {
    Layout all;
    for (const ValueId id : ids) {
      const Layout layout = ++operands_traced_ > kMaxOperandsTraced ? Layout{} : layout_of(id);
      if (layout.empty()) return {};
      all.insert(all.end(), layout.begin(), layout.end());
    }
    return all;
  }

  /// Whether its axes lie in memory in their own order, perhaps with gaps, apart from those that are expanded.
  bool is_in_row_order(ValueId id) {
    if (!tensor(id).may_be_strided) return true;
    if (++operands_traced_ > kMaxOperandsTraced) return false;
    if (const Derivation& step = made(builder_, id).derivation; step.strides == Strides::Expanded)
      return step.source != kAbsent && is_in_row_order(step.source);
    const Layout layout = layout_of(id);
    const auto is_sorted = [](const Order& order) { return std::ranges::is_sorted(order, {}, &Place::axis); };
    return !layout.empty() && std::ranges::all_of(layout, is_sorted);
  }

  /// An axis of size 1 may have any stride, by which a kernel may reorder the others.
  bool has_operands_in_row_order(const Made& value) {
    return std::ranges::all_of(value.tensor.dims, is_long) &&
           std::ranges::all_of(value.operation.inputs, [&](ValueId input) { return is_in_row_order(input); });
  }

  /// Joined tensors are channels-last only if every part is.
  bool has_part_in_row_order(const Made& value) {
    return std::ranges::any_of(value.operands(), [&](ValueId part) {
      const Shape& dims = tensor(part).dims;
      const bool is_stacked = dims.size() < value.tensor.dims.size();
      return dims.size() >= 3 && std::ranges::all_of(dims | std::views::drop(is_stacked ? 0 : 1), is_long) &&
             made(builder_, part).derivation.strides != Strides::Expanded && is_in_row_order(part);
    });
  }

  /// These kernels write one of the standard formats, and some may copy the source's.
  Layout after_layer(const Made& value, Layout layout) {
    const Tensor& result = value.tensor;
    const Order plain = row_major(result.rank());
    if (value.is_by({"cat", "stack"}) && has_part_in_row_order(value)) return {plain};
    if (value.derivation.source != kAbsent && result.rank() >= 4) {
      // Strides alone do not tell the formats apart if the channels, or all the other axes, have size 1.
      const Tensor& x = tensor(value.derivation.source);
      const Cond has_area = product(part_of(x.dims, 2)) > 1 || product(part_of(result.dims, 2)) == 1;
      if (layout == simplified({plain}, x.dims) && x.dim(1).bounds().lo > 1 &&
          builder_.holds(!is_empty(x.dims) && has_area))
        return {plain};
    }
    const bool may_copy = value.derivation.strides == Strides::FormatOrDense;
    if (may_copy && layout.empty()) return {};
    Layout formats = may_copy ? densely_copied(std::move(layout)) : Layout{};
    // An order leaves out axes that padding may make longer, and it then copies nothing.
    formats.push_back(plain);
    if (result.rank() == 4 || result.rank() == 5) formats.push_back(channels_last_order(result.rank()));
    return formats;
  }

  Builder& builder_;
  size_t operands_traced_ = 0;
};

}  // namespace

bool has_layouts_of(Builder& builder, ValueId id, ValueId other) {
  Layout claimed = Tracer(builder).layout_of(id);
  const Layout found = Tracer(builder).layout_of(other);
  if (claimed.empty() || found.empty()) return claimed.empty();
  const Shape& dims = std::get<Tensor>(builder.value(other)).dims;
  claimed = simplified(std::move(claimed), dims);
  return std::ranges::all_of(found, [&](const Order& order) { return std::ranges::count(claimed, order) > 0; });
}

std::optional<Shape> dense_strides_of(Builder& builder, ValueId id) {
  const Shape& dims = std::get<Tensor>(builder.value(id)).dims;
  const Layout layout = Tracer(builder).layout_of(id);
  if (layout.size() != 1 || std::ranges::any_of(layout[0], &Place::may_have_gap)) return std::nullopt;
  Shape strides(dims.size(), 1);
  Expr step = 1;
  for (const Place& place : std::views::reverse(layout[0])) {
    strides[place.axis] = step;
    step = step * dims[place.axis];
  }
  return strides;
}

bool can_view(Builder& builder, ValueId id, const Shape& dims) {
  const auto& x = std::get<Tensor>(builder.value(id));
  if (!x.may_be_strided) return true;
  const std::vector<AxisGroup> groups = matched_axes(builder, x.dims, dims);
  // Any strides allow an axis to be split.
  const auto only_splits = [&](const AxisGroup& group) {
    return group.from.size() <= 1 ||
           std::ranges::count_if(group.from, [&](int64_t axis) { return !builder.holds(x.dim(axis) == 1); }) <= 1;
  };
  if (std::ranges::all_of(groups, only_splits)) return true;
  const Layout layout = Tracer(builder).layout_of(id);
  return !layout.empty() &&
         std::ranges::all_of(layout, [&](const Order& order) { return viewable(order, groups) == Viewable::Always; });
}

}  // namespace shapeproof::ir::aten
