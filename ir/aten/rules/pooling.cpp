// Operators that reduce each window of the last axes to one value, and those that undo it.
#include "../history/positions.h"
#include "spatial.h"

namespace shapeproof::ir::aten {
namespace {

/// Gives the last axes new sizes. A second result says where in them each maximum was.
void output_pooled(Op& op, const Shape& sizes, Elements elements) {
  const Shape& from = op.self().dims;
  const Shape dims = joined(part_of(from, 0, -std::ssize(sizes)), sizes);
  const Strides strides = op.has("random_samples") ? Strides::Contiguous : spatial_strides(op, std::ssize(sizes), dims);
  output_from_input(op, dims, elements, strides);
  if (op.schema().results.size() == 1) return;
  Tensor positions = chosen_positions(dims, product(part_of(from, -std::ssize(sizes))));
  if (elements == Elements::Computed) positions.contents = {};
  op.output(std::move(positions), strides);
}

/// How many windows fit along each of the last axes.
Shape window_counts(Op& op) {
  const int64_t axes = spatial_axes(op);
  Shape sizes = part_of(spatial_input(op, axes).dims, -axes);
  require_nonempty_from(op, -axes - 1);
  const Shape kernel = per_axis_at_least(op, "kernel_size", axes, 1);
  const Shape strides = op.integers("stride").empty() ? kernel : per_axis_at_least(op, "stride", axes, 1);
  const Shape padding = per_axis_at_least(op, "padding", axes, 0);
  const Shape dilations = op.has("dilation") ? per_axis_at_least(op, "dilation", axes, 1) : Shape(axes, 1);
  const bool rounds_up = op.flag("ceil_mode");
  for (int64_t axis = 0; axis < axes; ++axis) {
    const Expr size = sizes[axis];
    op.require(2 * padding[axis] <= kernel[axis], Problem::InvalidArgument,
               "a padding of {} is more than half the kernel, {}", padding[axis], kernel[axis]);
    const Expr extent = extent_of(kernel[axis], dilations[axis]);
    const Expr padded = size + 2 * padding[axis];
    Expr count = (rounds_up ? ceil_div(padded - extent, strides[axis]) : floor_div(padded - extent, strides[axis])) + 1;
    // The last window is dropped if it would start in the padding.
    if (rounds_up) count = op.choose((count - 1) * strides[axis] >= size + padding[axis], count - 1, count);
    op.require(count >= 1, Problem::InputTooSmall, "a window of {} does not fit a padded input of {}", extent, padded);
    if (op.is("avg_pool3d"))
      op.require(size >= extent, Problem::InputTooSmall, "a window of {} does not fit an input of {}", extent, size);
    sizes[axis] = count;
  }
  return sizes;
}

void pool_maxima(Op& op) {
  const Shape counts = window_counts(op);
  const int64_t axes = std::ssize(counts);
  if (axes == 3) doubt_channels_last(op, 4);
  // A dilated window can step over the whole input, and then holds nothing but padding.
  const Shape dilations = op.per_axis("dilation", axes);
  const Shape padding = op.per_axis("padding", axes);
  Cond meets_input = true;
  for (int64_t axis = 0; axis < axes; ++axis)
    meets_input =
        meets_input && (dilations[axis] == 1 || padding[axis] == 0 || op.self().dim(axis - axes) >= dilations[axis]);
  output_pooled(op, counts, op.holds(meets_input) ? Elements::Within : Elements::Computed);
}

void pool_means(Op& op) {
  const bool has_divisor = op.has("divisor_override");
  if (has_divisor) op.require(op.integer("divisor_override") != 0, Problem::InvalidArgument, "the divisor is 0");
  output_pooled(op, window_counts(op), has_divisor ? Elements::Computed : Elements::WithinOrZero);
}

void pool_maxima_to_size(Op& op) {
  const int64_t axes = spatial_axes(op);
  spatial_input(op, axes);
  require_nonempty_from(op, 1);
  output_pooled(op, exactly_per_axis(op, "output_size", axes, 0), Elements::Within);
}

void pool_means_to_size(Op& op) {
  const int64_t axes = spatial_axes(op);
  const Tensor& x = op.self();
  const Shape sizes = exactly_per_axis(op, "output_size", axes, 0);
  // Pooling to one element is a plain mean, which takes any rank and an empty tensor.
  const Cond is_mean = (product(sizes) == 1).with_tags({});
  const bool has_other_rank = axes > 1 && (x.rank() == axes || x.rank() > axes + 2);
  if (!has_other_rank || !op.builder().branch(is_mean)) spatial_input(op, axes);
  op.require(is_mean || !is_empty(part_of(x.dims, axes == 3 ? 1 : -axes)), Problem::InputTooSmall,
             "the input {} is empty", x.dims);
  // No kernel looks at the type of an empty result.
  if (is_integral(x.type)) op.abandon_if_empty(sizes);
  op.refuse(x.type, kIntegral);
  output_pooled(op, sizes, Elements::Within);
}

void pool_at_random(Op& op) {
  const int64_t axes = spatial_axes(op);
  const Tensor& x = spatial_input(op, axes);
  require_nonempty_from(op, 1);
  for (const Expr side : op.integers("kernel_size"))
    op.abandon_if(side < 1, "only some kernels refuse an empty window");
  const Shape kernel = exactly_per_axis(op, "kernel_size", axes, 1);
  const Shape sizes = exactly_per_axis(op, "output_size", axes, 0);
  for (int64_t axis = 0; axis < axes; ++axis) {
    const Expr size = x.dim(axis - axes);
    // A volume must have an element to spare.
    op.require(sizes[axis] + kernel[axis] - 1 <= size - (axes == 3 ? 1 : 0), Problem::InputTooSmall,
               "{} windows of {} do not fit an input of {}", sizes[axis], kernel[axis], size);
  }
  const Shape batch = part_of(x.dims, 0, -axes - 1);
  const Tensor& samples = op.tensor("random_samples");
  const Cond is_unused = is_empty(joined(part_of(x.dims, 0, -axes), sizes)).with_tags({});
  const Cond fits =
      samples.rank() == 3 && samples.type == x.type
          ? samples.dim(0) >= product(batch) && samples.dim(1) == x.dim(-axes - 1) && samples.dim(2) == axes
          : false;
  op.abandon_if(is_unused && !fits, "only some kernels look at the random samples of an empty result");
  op.require(fits, Problem::SizeMismatch, "the random samples {} must have the input's type and the shape {}",
             samples.dims, Shape{product(batch), x.dim(-axes - 1), axes});
  output_pooled(op, sizes, Elements::Within);
}

void unpool_maxima(Op& op) {
  const int64_t axes = spatial_axes(op);
  const Tensor& x = spatial_input(op, axes);
  if (const DType type = op.tensor("indices").type; type != DType::Int64)
    op.fail(Problem::TypeMismatch, "the indices must be int64, but are {}", std::string(name_of(type)));
  op.expect_shape("indices", x.dims);
  require_nonempty_from(op, 1);
  const Shape sizes = exactly_per_axis(op, "output_size", axes, 0);
  if (op.has("stride")) {
    exactly_per_axis(op, "stride", axes, 1);
    exactly_per_axis(op, "padding", axes, INT32_MIN);
  }
  op.abandon_if_empty(sizes);
  require_positions(op, op.id("indices"), product(sizes), 0);
  output_pooled(op, sizes, Elements::WithinOrZero);
}

constexpr Types kAdaptiveMeans{First, kNone, kComplex};
constexpr Types kWindowMaxima{First, kBool | kComplex, kIntegers};
constexpr TypeSet kNotAveraged = kBool | DType::UInt8 | DType::Int8 | DType::Int16 | DType::Int32 | kComplex;

constexpr auto kPooling = std::to_array<Operator>({
    {"adaptive_avg_pool1d", pool_means_to_size, kAdaptiveMeans},
    {"adaptive_avg_pool2d", pool_means_to_size, kAdaptiveMeans},
    {"adaptive_avg_pool3d", pool_means_to_size, kAdaptiveMeans},
    {"adaptive_max_pool1d", pool_maxima_to_size, {First, kNotFloats}},
    {"adaptive_max_pool2d", pool_maxima_to_size, {First, kNotFloats}},
    {"adaptive_max_pool3d", pool_maxima_to_size, {First, kNotFloats}},
    {"avg_pool1d", pool_means, {First, kNotAveraged, DType::Int64}},
    {"avg_pool2d", pool_means, {First, kNotAveraged, DType::Int64}},
    {"avg_pool3d", pool_means, {First, kNotAveraged, kHalves | DType::Int64}},
    {"fractional_max_pool2d", pool_at_random, {First, kNotFloats}},
    {"fractional_max_pool3d", pool_at_random, {First, kNotFloats}},
    {"max_pool1d", pool_maxima, {First, kNotFloats}},
    {"max_pool1d_with_indices", pool_maxima, kWindowMaxima},
    {"max_pool2d", pool_maxima, kWindowMaxima},
    {"max_pool2d_with_indices", pool_maxima, kWindowMaxima},
    {"max_pool3d", pool_maxima, kWindowMaxima},
    {"max_pool3d_with_indices", pool_maxima, kWindowMaxima},
    {"max_unpool2d", unpool_maxima, kWindowMaxima},
    {"max_unpool3d", unpool_maxima, kWindowMaxima},
});

}  // namespace

std::span<const Operator> pooling_operators() { return kPooling; }

}  // namespace shapeproof::ir::aten
