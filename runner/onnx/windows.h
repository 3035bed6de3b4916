#pragma once

#include "kernels.h"

namespace shapeproof::runner::onnx {

/// How a kernel slides along each spatial axis.
struct Windows {
  Windows(C call, at::IntArrayRef sizes)
      : kernel(sizes.vec()),
        strides(call.attribute<Sizes>("strides", Sizes(sizes.size(), 1))),
        dilations(call.attribute<Sizes>("dilations", Sizes(sizes.size(), 1))),
        mode(text_of(call, "auto_pad", "NOTSET")) {
    Sizes pads(2 * rank(), 0);
    if (mode == "NOTSET" || mode.empty()) pads = call.attribute<Sizes>("pads", pads);
    require(strides.size() == rank() && dilations.size() == rank() && pads.size() == 2 * rank(),
            "strides, dilations or pads do not fit the kernel ", sizes);
    for (size_t i = 0; i < rank(); ++i)
      require(kernel[i] > 0 && strides[i] > 0 && dilations[i] > 0, "a kernel, stride or dilation is not positive");
    before.assign(pads.begin(), pads.begin() + std::ssize(kernel));
    after.assign(pads.begin() + std::ssize(kernel), pads.end());
  }

  size_t rank() const { return kernel.size(); }
  int64_t extent(size_t i) const { return (kernel[i] - 1) * dilations[i] + 1; }
  bool pads_itself() const { return mode.starts_with("SAME"); }
  /// ONNX Runtime leaves dilation out of automatic padding.
  int64_t automatic_padding(size_t i, int64_t size) const {
    return (ceil_div(size, strides[i]) - 1) * strides[i] + kernel[i] - size;
  }
  void spread_padding(size_t i, int64_t total) {
    before[i] = mode == "SAME_LOWER" ? (total + 1) / 2 : total / 2;
    after[i] = total - before[i];
  }
  /// Turns `axis` into the positions of the `i`th window, and adds a last axis for its elements.
  Tensor slid(T x, size_t i, int64_t axis) const {
    return x.unfold(axis, extent(i), strides[i]).slice(-1, 0, extent(i), dilations[i]);
  }

  Sizes kernel, strides, dilations;
  std::string mode;
  Sizes before, after;
};

inline int64_t spatial_axis(size_t i) { return static_cast<int64_t>(i) + 2; }

}  // namespace shapeproof::runner::onnx
