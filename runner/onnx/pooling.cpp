// Pooling, over windows and over regions.
#include <cmath>

#include "layers.h"
#include "windows.h"

namespace shapeproof::runner::onnx {
namespace {

Tensor poolable(C call) {
  const Tensor x = of_rank(call, 0, 3, 5);
  require(x.size(0) == 0 || x.numel() > 0, "cannot pool the empty tensor ", x.sizes());
  return x;
}

/// Negative where the window does not fit.
int64_t window_count(C call, const Windows& windows, size_t i, int64_t size) {
  const int64_t slack = size + windows.before[i] + windows.after[i] - windows.extent(i);
  // ONNX Runtime rounds toward zero, so a window that is a little too large still gives one element, or none.
  if (!flag_of(call, "ceil_mode")) return slack / windows.strides[i] + 1;
  const int64_t count = ceil_div(slack, windows.strides[i]) + 1;
  // The last window is dropped if it would start in the trailing padding.
  return (count - 1) * windows.strides[i] >= size + windows.before[i] ? count - 1 : count;
}

Tensor pooled(C call, T x, int64_t axis) {
  if (call.op().ends_with("MaxPool")) return x.amax(axis);
  return call.op().ends_with("AveragePool") ? x.mean(axis) : at::linalg_vector_norm(x, int_of(call, "p", 2), axis);
}

Tensor unpool(C call) {
  const Tensor x = of_rank(call, 0, 3);
  const Windows windows(call, call.attribute<Sizes>("kernel_shape"));
  require(x.dim() == spatial_axis(windows.rank()), "the kernel does not fit the input ", x.sizes());
  require_shape(call, 1, x.sizes(), "the indices");
  Sizes shape = x.sizes().vec();
  for (size_t i = 0; i < windows.rank(); ++i) {
    int64_t& size = shape[spatial_axis(i)];
    size = (size - 1) * windows.strides[i] + windows.kernel[i] - windows.before[i] - windows.after[i];
  }
  const Tensor y = at::zeros(call.has(2) ? call.integers(2) : shape, x.options());
  require(y.numel() >= c10::multiply_integers(shape), "the output shape ", y.sizes(), " is smaller than ",
          at::IntArrayRef(shape));
  // Unlike ATen's max_unpool, the indices count through the whole batch.
  const Tensor filled = y.flatten().scatter(0, call[1].flatten(), x.flatten());
  require_indices(held(call.value(1)), 0, y.numel());
  return filled.view(y.sizes());
}

/// Each region is taken to be the whole image.
Tensor pooled_images(C call, const Sizes& size, int64_t corners) {
  const Tensor x = of_rank(call, 0, 4, 4);
  require_shape(call, 1, {of_rank(call, 1, 2, 2).size(0), corners}, "the regions");
  return has_work(x) ? at::adaptive_avg_pool2d(x, size) : at::zeros(joined(x.sizes().slice(0, 2), size), x.options());
}

Tensor max_region_pool(C call) {
  const Tensor images = pooled_images(call, call.attribute<Sizes>("pooled_shape"), 5);
  return images.sum(0, true).expand(with_size(images.sizes(), 0, call[1].size(0)));
}

Tensor region_align(C call) {
  const Tensor images = pooled_images(call, {count_of(call, "output_height", 1), count_of(call, "output_width", 1)}, 4);
  require_shape(call, 2, {call[1].size(0)}, "the batch indices");
  return rows_of(call, images, 2);
}

}  // namespace

/// One axis at a time, since ATen's pooling operators have neither uneven padding nor this rounding.
Tensors pool(C call) {
  Tensor x = poolable(call).to(at::kFloat);
  Windows windows(call, call.attribute<Sizes>("kernel_shape"));
  require(x.dim() == spatial_axis(windows.rank()), "the kernel does not fit the input ", x.sizes());
  const float filler = call.op() == "MaxPool" ? -INFINITY : 0.0F;
  for (size_t i = 0; i < windows.rank(); ++i) {
    const int64_t axis = spatial_axis(i);
    const int64_t size = x.size(axis);
    const int64_t extent = windows.extent(i);
    require(std::max(windows.before[i], windows.after[i]) < windows.kernel[i], "the padding is as large as the window");
    if (windows.pads_itself()) windows.spread_padding(i, windows.automatic_padding(i, size));
    const int64_t count = window_count(call, windows, i, size);
    if (count == 0) {
      x = x.narrow(axis, 0, 0);
      continue;
    }
    const int64_t covered = (count - 1) * windows.strides[i] + extent;
    x = padded(x, axis, windows.before[i], count > 0 ? covered - size - windows.before[i] : windows.after[i], filler);
    x = pooled(call, windows.slid(x, i, axis), -1);
  }
  return {x.to(call[0].scalar_type()), at::zeros({}, call.options(at::kLong)).expand(x.sizes())};
}

Tensor global_pool(C call) {
  const Tensor x = poolable(call);
  const Sizes shape = joined(x.sizes().slice(0, 2), Sizes(x.dim() - 2, 1));
  return x.numel() == 0 ? at::empty(shape, x.options()) : pooled(call, x.flatten(2), 2).reshape(shape);
}

void add_pooling(Table& table) {
  for (const std::string name : {"AveragePool", "LpPool", "MaxPool"}) {
    table.add(name, pool);
    table.add("Global" + name, global_pool);
  }
  table.add("MaxRoiPool", max_region_pool);
  table.add("MaxUnpool", unpool, Mode::Indexing);
  table.add("RoiAlign", region_align, Mode::Indexing);
}

}  // namespace shapeproof::runner::onnx
