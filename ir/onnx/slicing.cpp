// Operators that cut tensors apart, join them, or pad them.
#include <algorithm>
#include <numeric>
#include <set>

#include "shared.h"

namespace shapeproof::ir {
namespace {

void concat(Op& op) {
  std::vector<const Tensor*> parts{&op.input(0)};
  for (size_t i = 1; i < op.input_count(); ++i) parts.push_back(&op.input(i));
  op.output(concatenated(op, parts, op.int_attribute("axis")));
}

std::vector<int64_t> first_axes(size_t count) {
  std::vector<int64_t> axes(count);
  std::iota(axes.begin(), axes.end(), 0);
  return axes;
}

Shape attribute_or_input(Op& op, const char* name, size_t index) {
  if (!op.has_attribute(name)) return op.integer_list(index, name);
  const std::vector<int64_t> values = op.ints_attribute(name);
  return {values.begin(), values.end()};
}

void slice(Op& op) {
  Tensor result = op.input_of_least_rank(0, 1, "the input");
  const Shape starts = attribute_or_input(op, "starts", 1);
  const Shape ends = attribute_or_input(op, "ends", 2);
  const std::optional<Shape> supplied = op.supplied_axes(3, result.rank());
  const std::vector<int64_t> axes =
      supplied ? first_axes(supplied->size()) : op.fixed_list("axes", 3).value_or(first_axes(starts.size()));
  const Shape steps = op.has_input(4) ? op.integers(4) : Shape(starts.size(), 1);
  if (ends.size() != starts.size() || axes.size() != starts.size() || steps.size() != starts.size()) {
    op.fail(Problem::InvalidArgument, "starts, ends, axes and steps differ in length");
  }
  if (supplied) {
    for (const Expr step : steps) op.require(step != 0, Problem::InvalidArgument, "the step is {}", step);
    for (Expr& size : result.dims) size = op.data_dependent_size(0, size);
    return op.output(result.type, result.dims);
  }
  std::set<int64_t> seen;
  for (size_t i = 0; i < axes.size(); ++i) {
    const int64_t axis = op.axis(axes[i], result.rank());
    if (!seen.insert(axis).second) op.fail(Problem::InvalidArgument, "axis {} is named twice", axis);
    result = slice_axis(op, result, axis, starts[i], ends[i], steps[i]);
  }
  op.output(std::move(result));
}

void split(Op& op) {
  const Tensor& x = op.input(0);
  const int64_t axis = op.axis(op.int_attribute("axis", 0), x.rank());
  const Expr size = x.dim(axis);
  const auto count = static_cast<int64_t>(op.output_count());
  Shape sizes = op.has_attribute("split") || op.has_input(1) ? attribute_or_input(op, "split", 1) : Shape{};
  op.unsure_if(op.version() >= 18 && !op.has_input(1) && !op.has_attribute("num_outputs"),
               "ONNX Runtime refuses a Split with no sizes and no num_outputs, if it sees the rank at load time");
  if (sizes.empty() && op.has_attribute("num_outputs")) {
    const Expr chunk = ceil_div(size, count);
    sizes.assign(op.output_count() - 1, chunk);
    sizes.push_back(size - chunk * (count - 1));
    op.require(sizes.back() > 0, Problem::SizeMismatch, "an axis of size {} does not split into {} parts of {}", size,
               count, chunk);
    if (op.int_attribute("num_outputs") != count) op.malformed("has a num_outputs that is not its number of outputs");
  } else if (sizes.empty()) {
    op.require(floor_mod(size, count) == 0, Problem::SizeMismatch,
               "an axis of size {} does not split into {} equal parts", size, count);
    sizes.assign(op.output_count(), floor_div(size, count));
  }
  if (std::ssize(sizes) != count)
    op.fail(Problem::InvalidArgument, "the parts {} do not match the {} outputs", sizes, count);
  for (Tensor& part : split_along(op, x, axis, sizes)) op.output(std::move(part));
}

/// Modes other than `constant` copy from the input, so they need something left to copy.
void require_padding_source(Op& op, const std::string& mode, const Shape& dims, const Shape& before,
                            const Shape& after) {
  const Cond starts_empty = is_empty(dims);
  if (mode == "wrap") op.require(!starts_empty, Problem::InputTooSmall, "cannot wrap the empty tensor {}", dims);
  for (size_t axis = 0; axis < dims.size(); ++axis) {
    const Expr kept = dims[axis] + min(before[axis], 0) + min(after[axis], 0);
    const Expr widest = max(before[axis], after[axis]);
    op.require(dims[axis] > 0 || dims[axis] + before[axis] + after[axis] <= 0, Problem::InputTooSmall,
               "cannot pad the empty axis {} of {} in {} mode", static_cast<int64_t>(axis), dims, mode);
    op.require(starts_empty || kept >= 1, Problem::InputTooSmall, "cropping leaves {} elements to pad from, in {} mode",
               kept, mode);
    if (mode != "reflect") continue;
    const char* too_wide = "cannot reflect {} elements of an axis of size {}";
    op.require(starts_empty || widest <= 0 || kept >= 2, Problem::InputTooSmall, too_wide, widest, kept);
    op.tolerate(!starts_empty && widest >= kept, too_wide, widest, kept);
  }
}

void pad(Op& op) {
  const Tensor& x = op.input_of_least_rank(0, 1, "the input");
  const Shape pads = op.has_attribute("pads") ? attribute_or_input(op, "pads", 1) : op.integers(1);
  const std::vector<int64_t> axes = op.fixed_list("axes", 3).value_or(first_axes(x.dims.size()));
  if (pads.size() != 2 * axes.size())
    op.fail(Problem::RankMismatch, "the pads {} do not fit the shape {}", pads, x.dims);
  Shape before(x.dims.size(), 0);
  Shape after = before;
  std::set<int64_t> seen;
  for (size_t i = 0; i < axes.size(); ++i) {
    const int64_t axis = op.axis(axes[i], x.rank());
    op.abandon_if(!seen.insert(axis).second, "ONNX Runtime refuses a repeated axis if it sees it at load time");
    before[axis] = pads[i];
    after[axis] = pads[i + axes.size()];
  }
  Tensor result{x.type, x.dims};
  for (size_t axis = 0; axis < x.dims.size(); ++axis) {
    result.dims[axis] = x.dims[axis] + before[axis] + after[axis];
    op.require(result.dims[axis] >= 0, Problem::InputTooSmall,
               "padding an axis of size {} by {} and {} leaves less than nothing", x.dims[axis], before[axis],
               after[axis]);
  }

  const std::string mode = op.text_attribute("mode", "constant");
  if (mode != "constant") {
    require_padding_source(op, mode, x.dims, before, after);
    result.contents.bounds = extremes_of(op.workspace(), x);
    if (result.contents.bounds) result.contents.bounds->attained = false;
  } else if (x.type == DType::Int64 && has_values(x)) {
    const Expr filler = op.has_input(2) ? op.integer(2, "the padding value") : 0;
    result.contents = tabulate(op.workspace(), result.dims, [&](Coordinates at) -> std::optional<Scalar> {
      Cond is_inside = true;
      for (size_t axis = 0; axis < at.size(); ++axis) {
        is_inside = is_inside && at[axis] >= before[axis] && at[axis] < before[axis] + x.dims[axis];
        at[axis] = max(at[axis] - before[axis], 0);
      }
      const std::optional<Scalar> element = is_inside.is_false() ? filler : element_at(op.workspace(), x, at);
      return element ? std::optional<Scalar>(select(is_inside, std::get<Expr>(*element), filler)) : std::nullopt;
    });
  }
  op.output(std::move(result));
}

void center_crop_pad(Op& op) {
  const Tensor& x = op.input(0);
  const Shape sizes = op.integer_list(1, "the target shape");
  const std::vector<int64_t> axes = op.ints_attribute("axes", first_axes(x.dims.size()));
  if (sizes.size() != axes.size())
    op.fail(Problem::RankMismatch, "the target {} does not fit the shape {}", sizes, x.dims);
  Shape dims = x.dims;
  std::set<int64_t> seen;
  for (size_t i = 0; i < axes.size(); ++i) {
    op.require(sizes[i] >= 0, Problem::InvalidArgument, "the target has the negative size {}", sizes[i]);
    const int64_t axis = op.axis(axes[i], x.rank());
    op.abandon_if(!seen.insert(axis).second, "ONNX Runtime refuses a repeated axis if it knows the rank at load time");
    dims[axis] = sizes[i];
  }
  op.output(x.type, std::move(dims));
}

void trilu(Op& op) {
  op.input_of_least_rank(0, 2, "the input");
  if (op.has_input(1)) op.integer(1, "the diagonal");
  same_shape(op);
}

void reverse_sequence(Op& op) {
  const Tensor& x = op.input_of_least_rank(0, 2, "the input");
  const int64_t batch = op.int_attribute("batch_axis", 1);
  const int64_t time = op.int_attribute("time_axis", 0);
  op.abandon_if(batch < 0 || time < 0, "ONNX Runtime neither refuses a negative axis here nor counts it from the end");
  op.expect_shape(1, {x.dim(batch)}, "the lengths");
  require_indices(op, op.input(1), x.dim(time) + 1, 0);
  same_shape(op);
}

constexpr auto kSlicingRules = std::to_array<ShapeRule>({
    {"CenterCropPad", center_crop_pad},
    {"Concat", concat},
    {"Pad", pad},
    {"ReverseSequence", reverse_sequence},
    {"Slice", slice},
    {"Split", split},
    {"Trilu", trilu},
});

}  // namespace

std::span<const ShapeRule> slicing_rules() { return kSlicingRules; }

}  // namespace shapeproof::ir
