// Convolutions.
#include "layers.h"
#include "windows.h"

namespace shapeproof::runner::onnx {
namespace {

Windows windows_of(C call, T weights) {
  require(weights.dim() >= 3, "the weights ", weights.sizes(), " have no kernel");
  abandon_if(weights.dim() > 5 || weights.numel() == 0, call, "empty weights, or over three spatial axes");
  const at::IntArrayRef kernel = weights.sizes().slice(2);
  require(call.attribute<Sizes>("kernel_shape", kernel.vec()) == kernel.vec(), "kernel_shape does not fit the weights ",
          weights.sizes());
  return {call, kernel};
}

Tensor convolved(C call, Tensor x, T weights) {
  Windows windows = windows_of(call, weights);
  for (size_t i = 0; i < windows.rank() && x.dim() == weights.dim(); ++i) {
    const int64_t size = x.size(spatial_axis(i));
    if (windows.pads_itself()) {
      require(windows.dilations[i] == 1, "ONNX Runtime has no automatic padding with dilation");
      require(size > 0, "the input ", x.sizes(), " has an empty axis");
      windows.spread_padding(i, std::max<int64_t>(windows.automatic_padding(i, size), 0));
    }
    // ATen pads both sides alike, and no empty axis.
    if (windows.before[i] != windows.after[i] || size == 0)
      x = padded(x, spatial_axis(i), std::exchange(windows.before[i], 0), windows.after[i]);
  }
  return at::convolution(x.to(at::kFloat), weights.to(at::kFloat), {}, windows.strides, windows.before,
                         windows.dilations, false, Sizes(windows.rank(), 0), count_of(call, "group", 1));
}

Tensor transpose_convolved(C call, T x, T weights) {
  const Windows windows = windows_of(call, weights);
  const Sizes none(windows.rank(), 0);
  Tensor y = at::convolution(x.to(at::kFloat), weights.to(at::kFloat), {}, windows.strides, none, windows.dilations,
                             true, none, count_of(call, "group", 1));
  const auto extra = call.attribute<Sizes>("output_padding", none);
  const auto stated = call.attribute<Sizes>("output_shape", Sizes{});
  require(extra.size() == windows.rank() && (stated.empty() || stated.size() >= windows.rank()),
          "output_padding or output_shape does not fit the input ", x.sizes());
  for (size_t i = 0; i < windows.rank(); ++i) {
    const int64_t axis = spatial_axis(i);
    require(x.size(axis) > 0, "the input ", x.sizes(), " has an empty axis");
    int64_t size = y.size(axis) + extra[i] - windows.before[i] - windows.after[i];
    if (windows.pads_itself()) size = std::min(size, x.size(axis) * windows.strides[i]);
    if (!stated.empty()) size = stated[stated.size() - windows.rank() + i];
    require(size > 0, "an input of size ", x.size(axis), " gives an output of size ", size);
    y = padded(y, axis, -windows.before[i], size - y.size(axis) + windows.before[i]);
  }
  return y;
}

Tensor conv(C call) {
  require_same_type(call[0], call[1]);
  return convolution(call, 1, 2).to(call[0].scalar_type());
}

Tensor fused_conv(C call) {
  const Tensor y = conv(call);
  require_shape(call, 3, y.sizes(), "the addend");
  return y;
}

Tensor channels_last_conv(C call) {
  const auto moved = [&](size_t input) { return of_rank(call, input, 3).movedim(-1, 1); };
  return conv(call.with({moved(0), moved(1), call.has(2) ? call.value(2) : Value{}})).movedim(1, -1);
}

/// Samples at no offset.
Tensor deformable_conv(C call) {
  const Tensor y = convolution(call, 1, 3);
  const int64_t taps = c10::multiply_integers(call[1].sizes().slice(2)) * count_of(call, "offset_group", 1);
  require_shape(call, 2, with_size(y.sizes(), 1, taps * (y.dim() - 2)), "the offsets");
  require_shape(call, 4, with_size(y.sizes(), 1, taps), "the mask");
  return y.to(call[0].scalar_type());
}

Tensors causal_conv(C call) {
  const Tensor x = of_rank(call, 0, 3, 3);
  const int64_t kernel = of_rank(call, 1, 3, 3).size(2);
  require(kernel > 0, "the kernel has size ", kernel);
  const Tensor history = call.has(3) ? at::cat({of_rank(call, 3, 3, 3), x}, 2) : padded(x, 2, kernel - 1, 0);
  const Tensor y = has_work(x) ? at::conv1d(history, call[1], call.optional(2), 1, Sizes{0}, 1, x.size(1)) : x;
  const Tensor state = history.slice(2, x.size(2));
  require_shape(call, 1, {x.size(1), 1, kernel}, "the weights");
  require_shape(call, 2, {x.size(1)}, "the bias");
  require_shape(call, 3, with_size(x.sizes(), 2, kernel - 1), "the past state");
  return {y, state};
}

/// Spelled out, since ATen's has two axes and even padding only.
Tensor columns_to_image(C call) {
  const Tensor x = of_rank(call, 0, 3, 3);
  const Sizes image = vector_of(call, 1);
  const Windows windows(call, vector_of(call, 2));
  require(image.size() == windows.rank(), "the image and the block differ in rank");
  Sizes canvas = image;
  for (size_t i = 0; i < canvas.size(); ++i) {
    canvas[i] += windows.before[i] + windows.after[i];
    abandon_if(canvas[i] < windows.extent(i), call, "a block that is larger than the image");
  }
  const int64_t area = c10::multiply_integers(canvas);
  Tensor places = at::arange(area, call.options(at::kLong)).view(canvas);
  for (const int64_t axis : first_axes(canvas.size())) places = windows.slid(places, axis, axis);
  places = as_matrix(places, std::ssize(canvas)).t();
  abandon_if(x.size(1) % places.size(0) != 0 || x.size(2) != places.size(1), call, "columns that make no image");

  const Sizes planes{x.size(0), x.size(1) / places.size(0)};
  Tensor y = at::zeros(joined(planes, {area}), x.options())
                 .index_add(2, places.flatten(), x.reshape(joined(planes, {places.numel()})))
                 .view(joined(planes, canvas));
  for (size_t i = 0; i < image.size(); ++i) y = y.narrow(spatial_axis(i), windows.before[i], image[i]);
  return y;
}

}  // namespace

Tensor convolution(C call, size_t weights, size_t bias) {
  Tensor y = call.by_sample(call[0], [weights](C real, T x) {
    return real.op() == "ConvTranspose" ? transpose_convolved(real, x, real[weights])
                                        : convolved(real, x, real[weights]);
  });
  if (!call.has(bias)) return y;
  abandon_if(call[bias].numel() != y.size(1), call, "biases that are not one for each channel");
  return y + call[bias].reshape(with_size(Sizes(y.dim(), 1), 1, y.size(1)));
}

void add_convolutions(Table& table) {
  table.add("CausalConvWithState", causal_conv);
  table.add("Col2Im", columns_to_image);
  for (const char* name : {"Conv", "ConvTranspose"}) table.add(name, conv);
  table.add("DeformConv", deformable_conv);
  table.add("com.microsoft.FusedConv", fused_conv);
  table.add("com.microsoft.NhwcConv", channels_last_conv);
}

}  // namespace shapeproof::runner::onnx
