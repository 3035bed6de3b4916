// Operators that slide a window over the last axes: convolution, pooling, padding and resizing.
#include "arguments.h"

namespace shapeproof::ir::aten {
namespace {

/// The input, which may lack its batch axis.
template <int kAxes>
const Tensor& spatial_input(Op& op) {
  const Tensor& x = op.input(0);
  if (x.rank() != kAxes + 1 && x.rank() != kAxes + 2)
    op.fail(Problem::RankMismatch, "the input must have rank {} or {}, but has shape {}", int64_t{kAxes + 1},
            int64_t{kAxes + 2}, x.dims);
  return x;
}

Shape at_least(Op& op, size_t input, int64_t count, const char* role, int64_t least) {
  Shape values = per_axis(op, input, count, role);
  for (const Expr value : values)
    op.require(value >= least, Problem::InvalidArgument, "the {} is {}, and must be {} or more", role, value, least);
  return values;
}

/// Checks channels, groups and bias, and returns the input's shape with the channels of the result.
template <int kAxes>
Shape mix_channels(Op& op, Expr groups, bool is_transposed) {
  const Tensor& x = spatial_input<kAxes>(op);
  const Tensor& weight = op.input(1, kAxes + 2, "the weight");
  op.require(groups > 0, Problem::InvalidArgument, "groups is {}, and must be positive", groups);
  abandon_if_empty(op, weight.dims);
  op.require(floor_mod(weight.dim(0), groups) == 0, Problem::SizeMismatch, "{} channels do not divide into {} groups",
             weight.dim(0), groups);
  const Expr expected = is_transposed ? weight.dim(0) : weight.dim(1) * groups;
  const Expr channels = x.dim(-kAxes - 1);
  if (x.rank() == kAxes + 1) {
    op.require(channels == expected, Problem::RankMismatch,
               "the input {} has no batch axis, so it gives {} channels to a layer that takes {}", x.dims, channels,
               expected);
  } else {
    op.require(channels == expected, Problem::SizeMismatch, "the input {} gives {} channels to a layer that takes {}",
               x.dims, channels, expected);
  }
  const Expr filters = is_transposed ? weight.dim(1) * groups : weight.dim(0);
  op.expect_shape(2, {filters}, "the bias");
  abandon_if_empty(op, part_of(x.dims, 0, -kAxes - 1));
  op.unsure_if(!is_floating(x.type) && x.type == weight.type, "few kernels convolve this type");
  same_type(op, x.type, weight.type);
  if (op.has_input(2) && is_transposed) {
    op.unsure_if(op.input(2).type != x.type, "only some kernels take a bias of another type");
  } else if (op.has_input(2)) {
    same_type(op, x.type, op.input(2).type);
  }
  return with_dim(x.dims, -kAxes - 1, filters);
}

/// A kernel may keep a channels-last layout, but has none for one axis.
template <int kAxes>
void output_filtered(Op& op, Shape dims) {
  output_contiguous(op, {op.input(0).type, std::move(dims)});
  const bool has_strided_weight = op.name().find("conv") != std::string::npos && op.input(1).may_be_strided;
  op.last_output().may_be_strided = kAxes > 1 && (op.input(0).may_be_strided || has_strided_weight);
}

template <int kAxes>
void convolve(Op& op) {
  const bool is_same_padded = !op.has_input(4);
  const Shape strides = at_least(op, 3, kAxes, "stride", 1);
  const Shape padding = is_same_padded ? Shape{} : at_least(op, 4, kAxes, "padding", 0);
  const Shape dilations = at_least(op, 5, kAxes, "dilation", 1);
  Shape dims = mix_channels<kAxes>(op, op.integer(6, "groups"), false);
  for (int64_t axis = 0; axis < kAxes; ++axis) {
    Expr& size = dims[dims.size() - kAxes + axis];
    const Expr extent = dilations[axis] * (op.input(1).dim(axis + 2) - 1) + 1;
    if (is_same_padded)
      op.require(strides[axis] == 1, Problem::InvalidArgument, "'same' padding needs a stride of 1, not {}",
                 strides[axis]);
    const Expr padded = size + (is_same_padded ? extent - 1 : 2 * padding[axis]);
    op.require(padded >= extent, Problem::InputTooSmall, "a kernel of {} does not fit a padded input of {}", extent,
               padded);
    op.require(size > 0, Problem::InputTooSmall, "the input {} is empty", op.input(0).dims);
    // Padding that makes up for the kernel leaves the size, and the blame for it, where it was.
    const Expr result = floor_div(padded - extent, strides[axis]) + 1;
    if (!result.is(size)) size = result;
  }
  output_filtered<kAxes>(op, std::move(dims));
}

template <int kAxes>
void convolve_transposed(Op& op) {
  const Shape strides = at_least(op, 3, kAxes, "stride", 1);
  const Shape padding = at_least(op, 4, kAxes, "padding", 0);
  const Shape extra = at_least(op, 5, kAxes, "output padding", 0);
  op.abandon_if(is_empty(op.integers(7)), "only some kernels refuse a dilation of 0");
  const Shape dilations = at_least(op, 7, kAxes, "dilation", 1);
  Shape dims = mix_channels<kAxes>(op, op.integer(6, "groups"), true);
  for (int64_t axis = 0; axis < kAxes; ++axis) {
    Expr& size = dims[dims.size() - kAxes + axis];
    op.require(size > 0, Problem::InputTooSmall, "the input {} is empty", op.input(0).dims);
    op.require(extra[axis] < max(strides[axis], dilations[axis]), Problem::InvalidArgument,
               "the output padding, {}, must be less than the stride, {}, or the dilation", extra[axis], strides[axis]);
    size = (size - 1) * strides[axis] - 2 * padding[axis] + dilations[axis] * (op.input(1).dim(axis + 2) - 1) +
           extra[axis] + 1;
    op.require(size >= 0, Problem::InputTooSmall, "a padding of {} leaves an output of size {}", padding[axis], size);
    abandon_if_empty(op, {size});
  }
  output_filtered<kAxes>(op, std::move(dims));
}

template <int kAxes>
const Tensor& pooled_input(Op& op) {
  const Tensor& x = spatial_input<kAxes>(op);
  abandon_if_empty(op, x.dims);
  op.unsure_if(!is_floating(x.type), "few kernels pool this type");
  return x;
}

template <int kAxes, bool kIsMax>
void pool(Op& op) {
  Shape dims = pooled_input<kAxes>(op).dims;
  const Shape kernel = at_least(op, 1, kAxes, "kernel", 1);
  const Shape strides = at_least(op, 2, kAxes, "stride", 1);
  const Shape padding = at_least(op, 3, kAxes, "padding", 0);
  const Shape dilations = kIsMax ? at_least(op, 4, kAxes, "dilation", 1) : Shape(kAxes, 1);
  const bool rounds_up = flag_at(op, kIsMax ? 5 : 4);
  for (int64_t axis = 0; axis < kAxes; ++axis) {
    Expr& size = dims[dims.size() - kAxes + axis];
    op.require(2 * padding[axis] <= kernel[axis], Problem::InvalidArgument,
               "a padding of {} is more than half the kernel, {}", padding[axis], kernel[axis]);
    const Expr extent = dilations[axis] * (kernel[axis] - 1) + 1;
    const Expr padded = size + 2 * padding[axis];
    Expr result =
        (rounds_up ? ceil_div(padded - extent, strides[axis]) : floor_div(padded - extent, strides[axis])) + 1;
    // The last window is dropped if it would start in the padding.
    if (rounds_up) result = op.choose((result - 1) * strides[axis] >= size + padding[axis], result - 1, result);
    op.require(result >= 1, Problem::InputTooSmall, "a window of {} does not fit a padded input of {}", extent, padded);
    if (kAxes == 3 && !kIsMax)
      op.require(size >= extent, Problem::InputTooSmall, "a window of {} does not fit an input of {}", extent, size);
    size = result;
  }
  output_filtered<kAxes>(op, std::move(dims));
}

template <int kAxes>
void adaptive_pool(Op& op) {
  const Shape sizes = op.integers(1);
  // Pooling to one element is a mean, which takes any rank.
  op.abandon_if(
      kAxes > 1 && op.input(0).rank() >= kAxes && (op.input(0).rank() == kAxes || op.input(0).rank() > kAxes + 2),
      "this rank is not modelled");
  const Tensor& x = pooled_input<kAxes>(op);
  op.abandon_if(std::ssize(sizes) != kAxes || is_empty(sizes), "this output size is not modelled");
  output_filtered<kAxes>(op, joined(part_of(x.dims, 0, -kAxes), at_least(op, 1, kAxes, "output size", 0)));
}

void pad(Op& op) {
  const Tensor& x = op.input(0);
  const Shape amounts = op.integers(1);
  const std::string mode = op.text_attribute("mode");
  const int64_t count = std::ssize(amounts) / 2;
  const bool is_constant = mode == "constant";
  const bool fits =
      is_constant ? count <= x.rank() : count >= 1 && count <= 3 && x.rank() > count && x.rank() <= count + 2;
  if (amounts.size() % 2 != 0 || !fits)
    op.fail(Problem::RankMismatch, "the {} padding {} does not fit the shape {}", mode, amounts, x.dims);
  if (!is_constant) abandon_if_empty(op, x.dims);
  op.unsure_if(!is_constant && x.type == DType::Bool, "few kernels take booleans");
  Shape dims = x.dims;
  for (int64_t back = 0; back < count; ++back) {
    const Expr before = amounts[2 * back];
    const Expr after = amounts[2 * back + 1];
    Expr& size = dims[x.rank() - 1 - back];
    op.abandon_if(!is_constant && min(before, after) < 0, "cropping is modelled only for constant padding");
    if (mode == "reflect" || mode == "circular") {
      op.require(max(before, after) < size + (mode == "circular" ? 1 : 0), Problem::InputTooSmall,
                 "{} padding of {} does not fit an axis of size {}", mode, max(before, after), size);
    }
    op.require(size + min(before, 0) + min(after, 0) >= 0, Problem::InputTooSmall,
               "padding by {} and {} crops more than the {} there are", before, after, size);
    size = size + before + after;
  }
  Tensor result{x.type, std::move(dims)};
  if (const std::optional<Extremes> bounds =
          is_constant && !op.has_input(2) ? extremes_of(op.workspace(), x) : std::nullopt)
    result.contents.bounds = {min(bounds->lo, 0), max(bounds->hi, 0)};
  op.output(std::move(result));
}

void upsample(Op& op) {
  const Tensor& x = op.input(0);
  const Shape sizes = op.integers(1);
  abandon_if_empty(op, part_of(x.dims, 0, 2));
  op.unsure_if(!is_floating(x.type), "few kernels resize this type");
  for (int64_t axis = 0; axis < std::ssize(sizes); ++axis) {
    op.require(x.dim(axis + 2) > 0 && sizes[axis] > 0, Problem::InputTooSmall,
               "cannot resize {} to {}: a side is empty", part_of(x.dims, 2), sizes);
  }
  op.output(x.type, joined(part_of(x.dims, 0, 2), sizes));
}

void pixel_shuffle(Op& op) {
  const Tensor& x = op.input_of_least_rank(0, 3, "the input");
  const Expr factor = at_least(op, 1, 1, "factor", 1)[0];
  op.require(floor_mod(x.dim(-3), factor * factor) == 0, Problem::SizeMismatch, "{} channels are not a multiple of {}",
             x.dim(-3), factor * factor);
  op.output(x.type, joined(part_of(x.dims, 0, -3),
                           {floor_div(x.dim(-3), factor * factor), x.dim(-2) * factor, x.dim(-1) * factor}));
}

constexpr auto kConvolutionRules = std::to_array<ShapeRule>({
    {"aten.adaptive_avg_pool1d", adaptive_pool<1>},
    {"aten.adaptive_avg_pool2d", adaptive_pool<2>},
    {"aten.adaptive_avg_pool3d", adaptive_pool<3>},
    {"aten.adaptive_max_pool1d", adaptive_pool<1>},
    {"aten.adaptive_max_pool2d", adaptive_pool<2>},
    {"aten.adaptive_max_pool3d", adaptive_pool<3>},
    {"aten.avg_pool1d", pool<1, false>},
    {"aten.avg_pool2d", pool<2, false>},
    {"aten.avg_pool3d", pool<3, false>},
    {"aten.conv1d", convolve<1>},
    {"aten.conv2d", convolve<2>},
    {"aten.conv3d", convolve<3>},
    {"aten.conv_transpose1d", convolve_transposed<1>},
    {"aten.conv_transpose2d", convolve_transposed<2>},
    {"aten.conv_transpose3d", convolve_transposed<3>},
    {"aten.max_pool1d", pool<1, true>},
    {"aten.max_pool2d", pool<2, true>},
    {"aten.max_pool3d", pool<3, true>},
    {"aten.pad", pad},
    {"aten.pixel_shuffle", pixel_shuffle},
    {"aten.upsample", upsample},
});

}  // namespace

std::span<const ShapeRule> convolution_rules() { return kConvolutionRules; }

}  // namespace shapeproof::ir::aten
