#include "shared.h"
#include "window.h"

namespace shapeproof::ir {
namespace {

std::vector<Window> kernel_windows(Op& op, const Shape& x, const Shape& weights) {
  if (x.size() < 3 || x.size() != weights.size())
    op.fail(Problem::RankMismatch, "the input {} does not fit the weights {}", x, weights);
  Shape kernel = part_of(weights, 2);
  op.abandon_if_empty(kernel);
  if (op.has_attribute("kernel_shape")) {
    const std::vector<int64_t> stated = op.ints_attribute("kernel_shape");
    if (stated.size() != kernel.size())
      op.fail(Problem::RankMismatch, "kernel_shape does not fit the weights {}", weights);
    for (size_t axis = 0; axis < kernel.size(); ++axis)
      kernel[axis] = op.equal(kernel[axis], stated[axis], "the kernel has size {}, but kernel_shape says {}");
  }
  return windows_of(op, kernel);
}

void check_bias(Op& op, size_t bias, Expr channels) {
  if (op.has_input(bias))
    op.unchecked(op.input(bias).size() != channels, "there are {} biases for {} channels", op.input(bias).size(),
                 channels);
}

constexpr const char* kWrongChannels = "the input has {} channels, but the weights expect {}";

}  // namespace

Shape convolution_shape(Op& op, const Shape& x, const Shape& weights, size_t bias) {
  const std::vector<Window> windows = kernel_windows(op, x, weights);
  const int64_t groups = op.count_attribute("group", 1);
  op.equal(x[1], weights[1] * groups, kWrongChannels);
  op.require(floor_mod(weights[0], groups) == 0, Problem::SizeMismatch, "{} filters do not divide into {} groups",
             weights[0], groups);
  check_bias(op, bias, weights[0]);

  Shape dims{x[0], weights[0]};
  for (const Window& window : windows) {
    const Expr size = x[dims.size()];
    if (window.is_same_padded) {
      op.require(window.dilation == 1, Problem::InvalidArgument, "ONNX Runtime has no automatic padding with dilation");
      op.require(size > 0, Problem::InputTooSmall, "the input has size {}", size);
      dims.push_back(ceil_div(size, window.stride));
    } else {
      op.require(size + window.padding >= window.extent(), Problem::InputTooSmall,
                 "a kernel of {} does not fit a padded input of {}", window.extent(), size + window.padding);
      dims.push_back(floor_div(size + window.padding - window.extent(), window.stride) + 1);
    }
  }
  return dims;
}

Shape channels_first(const Shape& dims) {
  return dims.size() < 3 ? dims : joined({dims[0], dims.back()}, part_of(dims, 1, -1));
}

Shape channels_last(const Shape& dims) { return joined(joined({dims.at(0)}, part_of(dims, 2)), {dims.at(1)}); }

namespace {

void conv(Op& op) {
  op.output(op.common_type(op.input(0).type, op.input(1).type),
            convolution_shape(op, op.input(0).dims, op.input(1).dims, 2));
}

void fused_conv(Op& op) {
  Shape dims = convolution_shape(op, op.input(0).dims, op.input(1).dims, 2);
  op.expect_shape(3, dims, "the addend");
  op.output(op.input(0).type, std::move(dims));
}

void nhwc_conv(Op& op) {
  op.output(op.input(0).type, channels_last(convolution_shape(op, channels_first(op.input(0).dims),
                                                              channels_first(op.input(1).dims), 2)));
}

void conv_transpose(Op& op) {
  const Shape& x = op.input(0).dims;
  const Shape& weights = op.input(1).dims;
  const std::vector<Window> windows = kernel_windows(op, x, weights);
  const int64_t groups = op.count_attribute("group", 1);
  op.equal(x[1], weights[0], kWrongChannels);
  op.require(floor_mod(x[1], groups) == 0, Problem::SizeMismatch, "{} channels do not divide into {} groups", x[1],
             groups);
  check_bias(op, 2, weights[1] * groups);

  const std::vector<int64_t> extra = op.ints_attribute("output_padding", std::vector<int64_t>(windows.size(), 0));
  const std::vector<int64_t> stated = op.ints_attribute("output_shape", std::vector<int64_t>{});
  if (extra.size() != windows.size() || (!stated.empty() && stated.size() < windows.size())) {
    op.fail(Problem::RankMismatch, "output_padding or output_shape does not fit the input {}", x);
  }
  Shape dims{x[0], weights[1] * groups};
  for (size_t axis = 0; axis < windows.size(); ++axis) {
    const Window& window = windows[axis];
    const Expr size = x[axis + 2];
    op.require(size > 0, Problem::InputTooSmall, "the input has size {}", size);
    const Expr full = (size - 1) * window.stride + window.extent() + extra[axis];
    Expr result = window.is_same_padded ? min(full, size * window.stride) : full - window.padding;
    if (!stated.empty()) result = stated[stated.size() - windows.size() + axis];
    op.require(result > 0, Problem::InputTooSmall, "an input of {} gives an output of {}", size, result);
    dims.push_back(result);
  }
  op.output(op.common_type(op.input(0).type, op.input(1).type), std::move(dims));
}

void deform_conv(Op& op) {
  const Shape dims = convolution_shape(op, op.input(0).dims, op.input(1).dims, 3);
  const Shape kernel = part_of(op.input(1).dims, 2);
  const Expr taps = product(kernel) * op.count_attribute("offset_group", 1);
  op.expect_shape(2, with_dim(dims, 1, taps * std::ssize(kernel)), "the offsets");
  op.expect_shape(4, with_dim(dims, 1, taps), "the mask");
  op.output(op.input(0).type, dims);
}

void causal_conv_with_state(Op& op) {
  const Tensor& x = op.input(0, 3, "the input");
  const Expr kernel = op.input(1, 3, "the weights").dim(2);
  op.require(kernel > 0, Problem::InvalidArgument, "the kernel has size {}", kernel);
  const Shape state{x.dim(0), x.dim(1), kernel - 1};
  op.expect_shape(1, {x.dim(1), 1, kernel}, "the weights");
  op.expect_shape(2, {x.dim(1)}, "the bias");
  op.expect_shape(3, state, "the past state");
  op.output(x.type, x.dims);
  op.output(x.type, state);
}

void col2im(Op& op) {
  const Tensor& x = op.input(0, 3, "the input");
  const Shape image = op.integer_list(1, "the image shape");
  const Shape block = op.integer_list(2, "the block shape");
  if (image.size() != block.size())
    op.fail(Problem::RankMismatch, "the image {} and the block {} differ in rank", image, block);
  const std::vector<Window> windows = windows_of(op, block);
  Expr blocks = 1;
  for (size_t axis = 0; axis < image.size(); ++axis) {
    const Window& window = windows[axis];
    blocks = blocks * (floor_div(image[axis] + window.padding - window.extent(), window.stride) + 1);
    op.unchecked(image[axis] + window.padding < window.extent(), "a block of {} does not fit an image of {}",
                 window.extent(), image[axis]);
  }
  op.unchecked(blocks != x.dim(2) || floor_mod(x.dim(1), product(block)) != 0,
               "the columns {} do not make {} blocks of {}", x.dims, blocks, block);
  op.output(x.type, joined({x.dim(0), floor_div(x.dim(1), product(block))}, image));
}

constexpr auto kConvolutionRules = std::to_array<ShapeRule>({
    {"CausalConvWithState", causal_conv_with_state},
    {"Col2Im", col2im},
    {"Conv", conv},
    {"ConvTranspose", conv_transpose},
    {"DeformConv", deform_conv},
    {"com.microsoft.FusedConv", fused_conv},
    {"com.microsoft.NhwcConv", nhwc_conv},
});

}  // namespace

std::span<const ShapeRule> convolution_rules() { return kConvolutionRules; }

}  // namespace shapeproof::ir
