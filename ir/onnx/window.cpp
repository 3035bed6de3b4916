#include "window.h"

namespace shapeproof::ir {

std::vector<Window> windows_of(Op& op, const Shape& kernel) {
  const size_t rank = kernel.size();
  const std::string mode = op.text_attribute("auto_pad", "NOTSET");
  const bool is_explicit = mode == "NOTSET" || mode.empty();
  const std::vector<int64_t> strides = op.ints_attribute("strides", std::vector<int64_t>(rank, 1));
  const std::vector<int64_t> dilations = op.ints_attribute("dilations", std::vector<int64_t>(rank, 1));
  const std::vector<int64_t> pads = op.ints_attribute("pads", std::vector<int64_t>(2 * rank, 0));
  if (strides.size() != rank || dilations.size() != rank || pads.size() != 2 * rank) {
    op.fail(Problem::RankMismatch, "strides, dilations or pads do not fit the kernel {}", kernel);
  }
  std::vector<Window> windows;
  for (size_t axis = 0; axis < rank; ++axis) {
    op.require(strides[axis] > 0 && dilations[axis] > 0 && kernel[axis] > 0, Problem::InvalidArgument,
               "the kernel {}, its stride {} and its dilation {} must be positive", kernel[axis], strides[axis],
               dilations[axis]);
    const Expr leading = is_explicit ? pads[axis] : 0;
    const Expr trailing = is_explicit ? pads[axis + rank] : 0;
    windows.push_back(
        {kernel[axis], strides[axis], dilations[axis], leading + trailing, leading, mode.starts_with("SAME")});
  }
  return windows;
}

}  // namespace shapeproof::ir
