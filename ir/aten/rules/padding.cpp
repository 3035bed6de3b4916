// Operators that lengthen or crop the last axes. Their amounts come in pairs, from the last axis backwards.
#include "elementwise.h"
#include "spatial.h"

namespace shapeproof::ir::aten {
namespace {

struct PaddedAxis {
  Expr size;
  Expr before;
  Expr after;

  Expr kept() const { return size + min(before, 0) + min(after, 0); }
  Expr widest() const { return max(before, after); }
  Expr result() const { return size + before + after; }
};

std::vector<PaddedAxis> padded_axes(Op& op, const std::string& mode) {
  const Tensor& x = op.self();
  const Shape amounts = op.integers(op.has("pad") ? "pad" : "padding");
  const int64_t count = std::ssize(amounts) / 2;
  const bool fits =
      mode == "constant" ? count <= x.rank() : count >= 1 && count <= 3 && x.rank() > count && x.rank() <= count + 2;
  if (amounts.size() % 2 != 0 || !fits || (op.has("padding") && count != spatial_axes(op)))
    op.fail(Problem::RankMismatch, "the {} padding {} does not fit the shape {}", mode, amounts, x.dims);
  std::vector<PaddedAxis> axes;
  for (int64_t back = count - 1; back >= 0; --back)
    axes.push_back({x.dim(-1 - back), amounts[2 * back], amounts[2 * back + 1]});
  return axes;
}

void require_left_over(Op& op, const PaddedAxis& axis, Cond is_enough) {
  op.require(is_enough, Problem::InputTooSmall, "padding by {} and {} crops more than the {} there are", axis.before,
             axis.after, axis.size);
}

/// The elements of a small tensor of integers, with one number around them.
Contents padded_values(Op& op, const Shape& dims, const std::vector<PaddedAxis>& axes, Expr fill) {
  const Tensor& x = op.self();
  Contents contents = tabulate(op.workspace(), dims, [&](Coordinates at) -> std::optional<Scalar> {
    Cond is_inside = true;
    for (size_t back = 1; back <= axes.size(); ++back) {
      const PaddedAxis& axis = axes[axes.size() - back];
      Expr& position = at[at.size() - back];
      position = position - axis.before;
      is_inside = is_inside && position >= 0 && position < axis.size;
    }
    if (is_inside.is_false()) return fill;
    return is_inside.is_true() ? element_at(op.workspace(), x, at) : std::nullopt;
  });
  return contents.elements.empty() ? Contents{} : contents;
}

/// `fill` is the new elements' value, if it is an integer and not one of the input's.
void output_padded(Op& op, const std::vector<PaddedAxis>& axes, Elements elements, std::optional<Extremes> fill) {
  const Tensor& x = op.self();
  Tensor result{x.type, part_of(x.dims, 0, x.rank() - std::ssize(axes))};
  for (const PaddedAxis& axis : axes) result.dims.push_back(axis.result());
  const std::optional<Extremes> own = extremes_of(op.workspace(), x);
  if (fill && fill->lo.is(fill->hi) && x.type == DType::Int64 && has_values(x))
    result.contents = padded_values(op, result.dims, axes, fill->lo);
  if (own && elements == Elements::Within) fill = own;
  if (own && fill && !has_values(result)) result.contents.bounds = {min(own->lo, fill->lo), max(own->hi, fill->hi)};
  op.output(std::move(result), {op.self_id(), elements, Strides::FormatOrDense});
}

void pad_with_number(Op& op) {
  const std::vector<PaddedAxis> axes = padded_axes(op, "constant");
  Cond only_crops = true;
  for (const PaddedAxis& axis : axes) {
    require_left_over(op, axis, axis.kept() >= 0);
    only_crops = only_crops && axis.widest() <= 0;
  }
  if (!op.is_given("value")) return output_padded(op, axes, Elements::WithinOrZero, Extremes{0, 0});
  if (!op.holds(only_crops)) {
    require_fits(op, "value", op.type());
    // As a float, a negative number does not wrap around.
    if (op.kind("value") == Kind::Float && op.type() == DType::UInt8) require_within(op, "value", 0);
  }
  const bool is_stored_as_is = op.type() == DType::Int64 || op.type() == DType::Int32;
  output_padded(op, axes, Elements::Blended,
                is_stored_as_is ? extremes_of(op.workspace(), op.tensor("value")) : std::nullopt);
}

void pad_from_edges(Op& op, const std::string& mode) {
  const std::vector<PaddedAxis> axes = padded_axes(op, mode);
  op.refuse(op.type(), kBool);
  require_nonempty_from(op, -std::ssize(axes) - 1);
  Expr longest = 0;
  for (const PaddedAxis& axis : axes) {
    if (mode == "reflect")
      op.require(axis.widest() < axis.size, Problem::InputTooSmall, "{} padding of {} does not fit an axis of size {}",
                 mode, axis.widest(), axis.size);
    require_left_over(op, axis, axis.result() >= 0);
    longest = max(longest, axis.result());
  }
  op.require(longest > 0, Problem::InputTooSmall, "the padding crops all of the shape {}", op.self().dims);
  output_padded(op, axes, Elements::Within, std::nullopt);
}

void pad_by_reflection(Op& op) { pad_from_edges(op, "reflect"); }

void pad_by_replication(Op& op) { pad_from_edges(op, "replicate"); }

void pad_by_wrapping(Op& op) {
  const std::vector<PaddedAxis> axes = padded_axes(op, "circular");
  for (const PaddedAxis& axis : axes) {
    op.require(axis.widest() <= axis.size, Problem::InputTooSmall, "{} padding of {} does not fit an axis of size {}",
               "circular", axis.widest(), axis.size);
    require_left_over(op, axis, axis.result() >= 0);
    op.abandon_if(min(axis.before, axis.after) < 0 && max(axis.widest(), 0) > axis.kept(),
                  "wrapping around more than is left after cropping is not modelled");
  }
  output_padded(op, axes, Elements::Within, std::nullopt);
}

void pad_by_mode(Op& op) {
  const std::string mode = op.text("mode");
  if (mode == "constant") return pad_with_number(op);
  const std::optional<double> value = op.has("value") ? op.number("value") : 0;
  op.unsure_if(!value, "it fails unless the value is 0");
  if (value.value_or(0) != 0 || (mode != "circular" && mode != "reflect" && mode != "replicate"))
    op.fail(Problem::InvalidArgument, "there is no padding in mode '{}' with these arguments", mode);
  mode == "circular" ? pad_by_wrapping(op) : pad_from_edges(op, mode);
}

constexpr auto kPadding = std::to_array<Operator>({
    {"constant_pad_nd", pad_with_number},
    {"pad", pad_by_mode},
    {"reflection_pad1d", pad_by_reflection, {First, kBool}},
    {"reflection_pad2d", pad_by_reflection, {First, kBool}},
    {"reflection_pad3d", pad_by_reflection, {First, kBool}},
    {"replication_pad1d", pad_by_replication, {First, kBool}},
    {"replication_pad2d", pad_by_replication, {First, kBool}},
    {"replication_pad3d", pad_by_replication, {First, kBool}},
});

}  // namespace

std::span<const Operator> padding_operators() { return kPadding; }

}  // namespace shapeproof::ir::aten
