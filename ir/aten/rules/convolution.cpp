// Convolutions, and the operators that cut an image into their windows or put it together again.
#include "spatial.h"

namespace shapeproof::ir::aten {
namespace {

/// No kernel runs for a batch without samples, and so less is checked.
Cond has_no_samples(Op& op, int64_t axes) { return is_empty(part_of(op.self().dims, 0, -axes - 1)).with_tags({}); }

void check_filter_types(Op& op, bool is_transposed) {
  op.same_type(op.type(), op.tensor("weight").type);
  if (!op.has("bias")) return;
  const DType bias = op.tensor("bias").type;
  if (is_transposed || op.is("convolution") || op.kind("padding") == Kind::Text) {
    op.unsure_if(bias != op.type(), "only some kernels take a bias of another type");
  } else {
    op.same_type(op.type(), bias);
  }
}

/// Checks channels, groups and bias, and returns the input's shape with the channels of the result.
Shape mix_channels(Op& op, int64_t axes, bool is_transposed) {
  const Tensor& x = spatial_input(op, axes);
  const Tensor& weight = op.tensor("weight", axes + 2);
  const Expr groups = op.integer("groups");
  op.require(groups > 0, Problem::InvalidArgument, "groups is {}, and must be positive", groups);
  op.abandon_if_empty(weight.dims);
  op.require(floor_mod(weight.dim(0), groups) == 0, Problem::SizeMismatch, "{} channels do not divide into {} groups",
             weight.dim(0), groups);
  const Expr expected = is_transposed ? weight.dim(0) : weight.dim(1) * groups;
  const Expr channels = x.dim(-axes - 1);
  if (x.rank() == axes + 1) {
    op.require(channels == expected, Problem::RankMismatch,
               "the input {} has no batch axis, so it gives {} channels to a layer that takes {}", x.dims, channels,
               expected);
  } else {
    op.require(channels == expected, Problem::SizeMismatch, "the input {} gives {} channels to a layer that takes {}",
               x.dims, channels, expected);
  }
  const Expr filters = is_transposed ? weight.dim(1) * groups : weight.dim(0);
  op.expect_shape("bias", {filters});
  if (is_transposed || weight.may_be_strided) op.abandon_if_empty(part_of(x.dims, 0, -axes - 1));
  check_filter_types(op, is_transposed);
  return with_dim(x.dims, -axes - 1, filters);
}

void output_filtered(Op& op, int64_t axes, Shape dims) {
  Strides strides = spatial_strides(op, axes, dims);
  if (is_complex(op.type()) && strides == Strides::Format) strides = Strides::Plain;
  // A weight that is channels-last decides the format too.
  if (op.tensor("weight").may_be_strided) return op.output(op.type(), std::move(dims), strides);
  // A sequence is made contiguous first.
  if (axes == 1 && strides == Strides::Plain) strides = Strides::Contiguous;
  output_from_input(op, std::move(dims), Elements::Computed, strides);
}

/// Nothing for 'same'.
std::optional<Shape> filter_padding(Op& op, int64_t axes) {
  if (op.kind("padding") != Kind::Text) return per_axis_at_least(op, "padding", axes, 0);
  const std::string name = op.text("padding");
  if (name != "same" && name != "valid")
    op.fail(Problem::InvalidArgument, "the padding is '{}', and must be 'same', 'valid' or numbers", name);
  return name == "valid" ? std::optional(Shape(axes, 0)) : std::nullopt;
}

void convolve_over(Op& op, int64_t axes) {
  const Shape strides = per_axis_at_least(op, "stride", axes, 1);
  const std::optional<Shape> padding = filter_padding(op, axes);
  const Shape dilations = per_axis_at_least(op, "dilation", axes, 1);
  Shape dims = mix_channels(op, axes, false);
  for (int64_t axis = 0; axis < axes; ++axis) {
    Expr& size = dims[dims.size() - axes + axis];
    const Expr extent = extent_of(op.tensor("weight").dim(axis + 2), dilations[axis]);
    if (!padding)
      op.require(strides[axis] == 1, Problem::InvalidArgument, "'same' padding needs a stride of 1, not {}",
                 strides[axis]);
    const Expr padded = size + (padding ? 2 * (*padding)[axis] : extent - 1);
    op.require(padded >= extent, Problem::InputTooSmall, "a kernel of {} does not fit a padded input of {}", extent,
               padded);
    op.require(size > 0 || has_no_samples(op, axes), Problem::InputTooSmall, "the input {} is empty", op.self().dims);
    // Padding that makes up for the kernel leaves the size, and the blame for it, where it was.
    const Expr result = floor_div(padded - extent, strides[axis]) + 1;
    if (!result.is(size)) size = result;
  }
  output_filtered(op, axes, std::move(dims));
}

void convolve_transposed_over(Op& op, int64_t axes) {
  const Shape strides = per_axis_at_least(op, "stride", axes, 1);
  const Shape padding = per_axis_at_least(op, "padding", axes, 0);
  const Shape extra = per_axis_at_least(op, "output_padding", axes, 0);
  op.abandon_if(is_empty(op.integers("dilation")), "only some kernels refuse a dilation of 0");
  const Shape dilations = per_axis_at_least(op, "dilation", axes, 1);
  Shape dims = mix_channels(op, axes, true);
  for (int64_t axis = 0; axis < axes; ++axis) {
    Expr& size = dims[dims.size() - axes + axis];
    op.require(size > 0, Problem::InputTooSmall, "the input {} is empty", op.self().dims);
    op.require(extra[axis] < max(strides[axis], dilations[axis]), Problem::InvalidArgument,
               "the output padding, {}, must be less than the stride, {}, or the dilation", extra[axis], strides[axis]);
    const Expr extent = extent_of(op.tensor("weight").dim(axis + 2), dilations[axis]);
    size = (size - 1) * strides[axis] - 2 * padding[axis] + extent + extra[axis];
    op.require(size >= 0, Problem::InputTooSmall, "a padding of {} leaves an output of size {}", padding[axis], size);
    op.abandon_if_empty({size});
  }
  output_filtered(op, axes, std::move(dims));
}

void convolve(Op& op) { convolve_over(op, spatial_axes(op)); }

void convolve_transposed(Op& op) { convolve_transposed_over(op, spatial_axes(op)); }

/// The weight gives the number of axes, and the input must be a batch.
void convolve_either_way(Op& op) {
  const int64_t axes = op.tensor_of_least_rank("weight", 3).rank() - 2;
  op.abandon_if(axes > 3, "few kernels convolve more than three axes");
  op.tensor("input", axes + 2);
  per_axis_at_least(op, "output_padding", axes, 0);
  op.flag("transposed") ? convolve_transposed_over(op, axes) : convolve_over(op, axes);
}

/// The input's axes are time, batch and channels, and the weight's are time, channels in and channels out.
void convolve_time_first(Op& op) {
  const Tensor& x = op.tensor("self", 3);
  const Tensor& weight = op.tensor("weight", 3);
  op.require(x.dim(2) == weight.dim(1), Problem::SizeMismatch,
             "the input {} gives {} channels to a layer that takes {}", x.dims, x.dim(2), weight.dim(1));
  op.expect_shape("bias", {weight.dim(2)});
  const Expr padded = x.dim(0) + 2 * op.integer("pad");
  op.require(padded + 1 >= weight.dim(0), Problem::InputTooSmall, "a kernel of {} does not fit a padded input of {}",
             weight.dim(0), padded);
  const Shape dims{padded - weight.dim(0) + 1, x.dim(1), weight.dim(2)};
  op.abandon_if_empty(joined(dims, joined(x.dims, weight.dims)));
  op.unsure_if(x.may_be_strided, "it fails unless it can view the input's first two axes as one");
  op.same_type(x.type, weight.type);
  op.output(x.type, dims, Strides::Contiguous);
}

struct Patches {
  Expr area = 1;
  Expr count = 1;
};

Patches patches_of(Op& op, const Shape& sides) {
  const Shape kernel = exactly_per_axis(op, "kernel_size", 2, 1);
  const Shape dilations = exactly_per_axis(op, "dilation", 2, 1);
  const Shape padding = exactly_per_axis(op, "padding", 2, 0);
  const Shape strides = exactly_per_axis(op, "stride", 2, 1);
  Patches patches{.area = product(kernel)};
  for (size_t axis = 0; axis < 2; ++axis) {
    const Expr extent = extent_of(kernel[axis], dilations[axis]);
    const Expr padded = sides[axis] + 2 * padding[axis];
    op.require(padded >= extent, Problem::InputTooSmall, "a window of {} does not fit a padded input of {}", extent,
               padded);
    patches.count = patches.count * (floor_div(padded - extent, strides[axis]) + 1);
  }
  return patches;
}

void cut_into_patches(Op& op) {
  const Tensor& x = spatial_input(op, 2);
  require_nonempty_from(op, -3);
  const auto [area, count] = patches_of(op, part_of(x.dims, -2));
  output_from_input(op, joined(part_of(x.dims, 0, -3), {x.dim(-3) * area, count}), Elements::WithinOrZero,
                    Strides::Contiguous);
}

void add_up_patches(Op& op) {
  const Tensor& x = spatial_input(op, 1);
  require_nonempty_from(op, -2);
  const Shape sides = exactly_per_axis(op, "output_size", 2, 1);
  const auto [area, count] = patches_of(op, sides);
  op.require(floor_mod(x.dim(-2), area) == 0 && x.dim(-1) == count, Problem::SizeMismatch,
             "the input {} does not hold {} windows of {} for each channel", x.dims, count, area);
  op.output(x.type, joined(part_of(x.dims, 0, -2), joined({floor_div(x.dim(-2), area)}, sides)), Strides::Contiguous);
}

constexpr Types kFiltered{First, kBool, kIntegers};

constexpr auto kConvolution = std::to_array<Operator>({
    {"col2im", add_up_patches, {First, kIntegers}},
    {"conv1d", convolve, kFiltered},
    {"conv2d", convolve, kFiltered},
    {"conv3d", convolve, kFiltered},
    {"conv_tbc", convolve_time_first, kFiltered},
    {"conv_transpose1d", convolve_transposed, kFiltered},
    {"conv_transpose2d", convolve_transposed, kFiltered},
    {"conv_transpose3d", convolve_transposed, kFiltered},
    {"convolution", convolve_either_way, {First, kBool, kIntegers | kComplex}},
    {"im2col", cut_into_patches, {First, kIntegers}},
});

}  // namespace

std::span<const Operator> convolution_operators() { return kConvolution; }

}  // namespace shapeproof::ir::aten
