// Joining tensors along an axis, and cutting them.
#include <algorithm>
#include <numeric>

#include "tensors.h"

namespace shapeproof::ir {
namespace {

constexpr size_t kMaxChosenParts = 8;

/// The size that the parts agree on, off the joined axis. ONNX Runtime takes it from the first part that is
/// not empty, and does not look at the shapes of empty parts.
Expr agreed_size(Op& op, const std::vector<const Tensor*>& parts, int64_t axis) {
  const auto is_skipped = [&](const Tensor* part) { return op.is_torch() ? Cond(false) : is_empty(part->dims); };
  Expr agreed = parts[0]->dim(axis);
  Cond all_skipped = is_skipped(parts[0]);
  for (const Tensor* part : std::span(parts).subspan(1)) {
    const Expr size = part->dim(axis);
    const Cond skipped = is_skipped(part);
    op.require(agreed == size || skipped || all_skipped, Problem::SizeMismatch,
               "sizes on axis {} differ: {} and {}, in shapes {} and {}", axis, agreed, size, parts[0]->dims,
               part->dims);
    if (op.holds(agreed == size)) {
      agreed = simpler(agreed, size);
    } else {
      op.tolerate(agreed != size, "an empty input does not fit: shapes {} and {}", parts[0]->dims, part->dims);
      op.unsure_if(agreed.known() && size.known(), "ONNX Runtime refuses this at load time if it can see both sizes");
      agreed = op.choose(all_skipped && !skipped, size, agreed);
    }
    all_skipped = all_skipped && skipped;
  }
  return agreed;
}

std::optional<Scalar> joined_element(Op& op, const std::vector<const Tensor*>& parts, int64_t axis, Coordinates at) {
  std::vector<std::pair<Cond, Scalar>> candidates;
  for (size_t i = 0; i < parts.size(); ++i) {
    const Tensor* part = parts[i];
    const Cond is_inside = i + 1 == parts.size() || at[axis] < part->dim(axis);
    if (!is_inside.is_false() && !part->dim(axis).is(0)) {
      // Clamped, since a formula holds only for coordinates that are not negative.
      const std::optional<Scalar> element = element_at(op.workspace(), *part, with_dim(at, axis, max(at[axis], 0)));
      if (!element || candidates.size() == kMaxChosenParts) return std::nullopt;
      candidates.emplace_back(is_inside, *element);
      if (is_inside.is_true()) break;
    }
    at[axis] = at[axis] - part->dim(axis);
  }
  if (candidates.size() == 1) return candidates[0].second;
  if (candidates.empty() || !std::holds_alternative<Expr>(candidates[0].second)) return std::nullopt;
  Expr chosen = std::get<Expr>(candidates.back().second);
  for (size_t i = candidates.size() - 1; i-- > 0;)
    chosen = select(candidates[i].first, std::get<Expr>(candidates[i].second), chosen);
  return chosen;
}

std::optional<Extremes> joined_extremes(Op& op, const std::vector<const Tensor*>& parts) {
  std::optional<Extremes> all;
  for (const Tensor* part : parts) {
    if (is_empty(part->dims).is_true()) continue;
    const std::optional<Extremes> bounds = extremes_of(op.workspace(), *part);
    if (!bounds) return std::nullopt;
    const bool attained = bounds->attained && (!all || all->attained) && op.holds(!is_empty(part->dims));
    all = all ? union_extremes(*all, *bounds) : *bounds;
    all->attained = attained;
  }
  return all;
}

/// A bound of a slice, counted from the front and clamped to `lo..hi`.
Expr slice_bound(Op& op, Expr bound, Expr size, Expr lo, Expr hi) {
  constexpr int64_t kFar = int64_t{1} << 62;
  if (bound.is_constant() && (bound.offset() >= kFar || bound.offset() <= -kFar)) return bound.offset() > 0 ? hi : lo;
  if (op.holds(bound >= 0)) return op.least(bound, hi);
  return op.choose(bound >= 0, op.least(bound, hi), op.greatest(bound + size, lo));
}

}  // namespace

Tensor concatenated(Op& op, const std::vector<const Tensor*>& parts, int64_t axis) {
  const Tensor& first = *parts.at(0);
  Tensor result{first.type, first.dims};
  for (const Tensor* part : parts) {
    if (part->rank() != first.rank() && !op.is_torch()) op.abandon_if_empty(joined(first.dims, part->dims));
    if (part->rank() != first.rank())
      op.fail(Problem::RankMismatch, "cannot join shapes {} and {}: their ranks differ", first.dims, part->dims);
    result.type = op.common_type(result.type, part->type);
  }
  axis = op.axis(axis, first.rank());
  bool is_regular = true;
  for (int64_t other = 0; other < first.rank(); ++other) {
    const auto is_same_size = [&](const Tensor* part) { return part->dim(other).is(first.dim(other)); };
    if (other == axis || std::ranges::all_of(parts, is_same_size)) continue;
    result.dims[other] = agreed_size(op, parts, other);
    is_regular = is_regular && std::ranges::all_of(parts, [&](const Tensor* part) {
                   return op.holds(part->dim(other) == result.dims[other]);
                 });
  }
  result.dims[axis] = 0;
  for (const Tensor* part : parts) result.dims[axis] = result.dims[axis] + part->dim(axis);
  if (!is_regular) return result;

  if (std::ranges::any_of(parts, [](const Tensor* part) { return has_values(*part); })) {
    result.contents = tabulate(op.workspace(), result.dims,
                               [&](const Coordinates& at) { return joined_element(op, parts, axis, at); });
  }
  if (result.contents.elements.empty() && integer_range(result.type))
    result.contents.bounds = joined_extremes(op, parts);
  return result;
}

Tensor slice_along(Op& op, const Tensor& from, int64_t axis, Expr start, Expr count, Expr step) {
  const CoordinateMap source_of = [&](const Coordinates& at) { return with_dim(at, axis, start + at[axis] * step); };
  return rearranged(op, from, with_dim(from.dims, axis, count), source_of, count.is(from.dim(axis)));
}

std::vector<Tensor> split_along(Op& op, const Tensor& from, int64_t axis, const std::vector<Expr>& sizes) {
  for (const Expr size : sizes)
    op.require(size >= 0, Problem::InvalidArgument, "a part has the negative size {}", size);
  const Expr total = std::accumulate(sizes.begin(), sizes.end(), Expr(0));
  op.require(total == from.dim(axis), Problem::SizeMismatch, "the parts {} add up to {}, but axis {} has size {}",
             sizes, total, axis, from.dim(axis));
  std::vector<Tensor> parts;
  Expr start = 0;
  for (const Expr size : sizes) {
    parts.push_back(slice_along(op, from, axis, start, size));
    start = start + size;
  }
  return parts;
}

Tensor slice_axis(Op& op, const Tensor& x, int64_t axis, Expr start, Expr end, Expr step) {
  const Expr size = x.dim(axis);
  op.require(step != 0, Problem::InvalidArgument, "the step is {}", step);
  if (step.involves(Role::Opaque) && !op.holds(step > 0))
    return {x.type, with_dim(x.dims, axis, op.data_dependent_size(0, size))};
  // ONNX Runtime reads either largest integer as "to the end", whichever way the slice runs.
  const bool is_open = end.is(INT64_MAX) || end.is(INT32_MAX);
  if (op.builder().branch(step > 0)) {
    start = slice_bound(op, start, size, 0, size);
    end = is_open ? size : slice_bound(op, end, size, 0, size);
    return slice_along(op, x, axis, start, ceil_div(op.greatest(end - start, 0), step), step);
  }
  start = op.least(slice_bound(op, start, size, 0, size - 1), size - 1);
  end = is_open ? -1 : slice_bound(op, end, size, -1, size);
  return slice_along(op, x, axis, start, ceil_div(op.greatest(start - end, 0), -step), step);
}

}  // namespace shapeproof::ir
