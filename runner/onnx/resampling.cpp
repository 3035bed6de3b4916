// Resizing and sampling images.
#include <cmath>

#include "kernels.h"

namespace shapeproof::runner::onnx {
namespace {

/// The new shape, and for each axis whether its scale is 1.
struct Scaling {
  Sizes shape;
  std::vector<bool> is_kept;
};

void apply_scales(C call, Scaling& scaling, const Sizes& axes) {
  const std::vector<double> scales = call.has("scales")
                                         ? call.attribute<std::vector<double>>("scales")
                                         : call.reals(call.op() == "Resize" && call.opset() >= 11 ? 2 : 1);
  abandon_if(scales.size() != axes.size(), call, "scales that are not one for each axis");
  for (size_t i = 0; i < axes.size(); ++i) {
    require(call.op() == "Upsample" ? scales[i] >= 1 : scales[i] > 0, "the scale ", scales[i], " is too small");
    int64_t& size = scaling.shape[axes[i]];
    scaling.is_kept[axes[i]] = scales[i] == 1;
    if (scales[i] != 1) size = at::Scalar(static_cast<float>(size) * static_cast<float>(scales[i])).toLong();
  }
}

void apply_sizes(C call, Scaling& scaling, const Sizes& axes) {
  Sizes sizes = call.integers(3);
  require(sizes.size() == axes.size(), "the sizes ", at::IntArrayRef(sizes), " do not fit the shape ", call[0].sizes());
  std::vector<float> scales;
  for (size_t i = 0; i < axes.size(); ++i) {
    const int64_t size = scaling.shape[axes[i]];
    require(size > 0 ? sizes[i] > 0 : sizes[i] == 0, "cannot resize an axis of size ", size, " to ", sizes[i]);
    scales.push_back(static_cast<float>(sizes[i]) / static_cast<float>(size));
  }
  const std::string policy = text_of(call, "keep_aspect_ratio_policy", "stretch");
  for (size_t i = 0; i < axes.size(); ++i) {
    int64_t& size = scaling.shape[axes[i]];
    if (policy != "stretch") {
      abandon_if_empty(call, call[0]);
      const float scale = policy == "not_larger" ? std::ranges::min(scales) : std::ranges::max(scales);
      sizes[i] = std::llround(scale * static_cast<float>(size));
    }
    scaling.is_kept[axes[i]] = size == sizes[i];
    size = sizes[i];
  }
}

/// ONNX Runtime interpolates over at most the last three axes, or the middle two of four.
bool can_interpolate(const std::string& mode, const std::vector<bool>& is_kept) {
  if (mode == "nearest" || is_kept.size() == 2) return true;
  if (is_kept.size() == 4) return is_kept[0] && (is_kept[1] || is_kept[3]);
  return mode != "cubic" && (is_kept.size() == 3 || (is_kept.size() == 5 && is_kept[0] && is_kept[1]));
}

/// Takes the nearest elements, whatever the mode.
Tensor resize(C call) {
  Tensor x = of_rank(call, 0, 1);
  auto axes = call.attribute<Sizes>("axes", first_axes(x.dim()));
  for (int64_t& axis : axes) axis = axis_in(axis, x.dim());
  Scaling scaling{x.sizes().vec(), std::vector<bool>(x.dim(), true)};
  (call.has(3) && call[3].numel() > 0 ? apply_sizes : apply_scales)(call, scaling, axes);
  const std::string mode = text_of(call, "mode", "nearest");
  require(can_interpolate(mode, scaling.is_kept), mode, " interpolation cannot turn ", x.sizes(), " into ",
          at::IntArrayRef(scaling.shape), ": it must keep the batch and the channels");
  if (!has_work(x)) return at::zeros(scaling.shape, x.options());
  for (const int64_t axis : axes) {
    const int64_t size = scaling.shape[axis];
    x = x.index_select(axis, (at::arange(size, call.options(at::kLong)) * x.size(axis)).floor_divide(size));
  }
  return x;
}

Tensor grid_sample(C call) {
  const Tensor x = of_rank(call, 0, 4);
  const Tensor grid = of_rank(call, 1, x.dim(), x.dim());
  abandon_if(x.dim() > 5 || c10::multiply_integers(x.sizes().slice(2)) == 0, call,
             "an empty image, or over three axes");
  const at::IntArrayRef points = grid.sizes().slice(1, x.dim() - 2);
  const Tensor y = call.is_meta() ? at::empty(joined(x.sizes().slice(0, 2), points), x.options())
                                  : at::grid_sampler(x.to(at::kFloat), grid.to(at::kFloat), 0, 0, false);
  require_shape(call, 1, joined(joined({x.size(0)}, points), {x.dim() - 2}), "the grid");
  return y.to(x.scalar_type());
}

Tensor affine_grid(C call) {
  const Sizes image = vector_of(call, 1);
  const int64_t axes = std::ssize(image) - 2;
  require(axes == 2 || axes == 3, "the size ", at::IntArrayRef(image), " must have 4 or 5 entries");
  abandon_if(of_rank(call, 0, 3, 3).sizes() != at::IntArrayRef{image[0], axes, axes + 1}, call,
             "a theta that does not fit");
  abandon_if(c10::multiply_integers(image) == 0, call, "an empty image");
  return at::affine_grid_generator(call[0], image, flag_of(call, "align_corners"));
}

}  // namespace

void add_resampling(Table& table) {
  table.add("AffineGrid", affine_grid);
  table.add("GridSample", grid_sample);
  for (const char* name : {"Resize", "Upsample"}) table.add(name, resize);
}

}  // namespace shapeproof::runner::onnx
