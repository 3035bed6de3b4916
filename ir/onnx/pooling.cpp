#include "shared.h"
#include "window.h"

namespace shapeproof::ir {
namespace {

void require_poolable(Op& op, const Shape& x) {
  if (x.size() < 3 || x.size() > 5)
    op.fail(Problem::RankMismatch, "the input must have rank 3 to 5, but has shape {}", x);
  op.require(x[0] == 0 || !is_empty(x), Problem::InputTooSmall, "cannot pool the empty tensor {}", x);
}

std::vector<Window> pool_windows(Op& op, const Shape& x) {
  const std::vector<int64_t> stated = op.ints_attribute("kernel_shape");
  const Shape kernel(stated.begin(), stated.end());
  if (kernel.size() + 2 != x.size())
    op.fail(Problem::RankMismatch, "the kernel {} does not fit the input {}", kernel, x);
  return windows_of(op, kernel);
}

Expr pooled_size(Op& op, Expr size, const Window& window) {
  // ONNX Runtime leaves dilation out of automatic padding.
  const Expr padding = window.is_same_padded
                           ? (ceil_div(size, window.stride) - 1) * window.stride + window.kernel - size
                           : window.padding;
  const Expr slack = size + padding - window.extent();
  const char* too_small = "a window of {} does not fit a padded input of {}";

  Expr result;
  if (op.flag("ceil_mode")) {
    // The last window is dropped if it would start in the trailing padding.
    const Expr leading = window.is_same_padded ? trunc_div(padding, 2) : window.leading_padding;
    result = ceil_div(slack, window.stride) + 1;
    const Cond is_dropped = (result - 1) * window.stride >= size + leading;
    op.unsure_if(is_dropped && size.is_constant() && op.version() < 22,
                 "ONNX Runtime drops the last window but counts it at load time, and so may refuse the graph");
    result = op.choose(is_dropped, result - 1, result);
  } else if (op.holds(slack >= 0)) {
    result = floor_div(slack, window.stride) + 1;
  } else {
    // ONNX Runtime rounds toward zero, so a window that is too large by less than a stride still gives one
    // element, and by less than two strides, none.
    op.require(slack > -2 * Expr(window.stride), Problem::InputTooSmall, too_small, window.extent(), size + padding);
    result = op.choose(slack > -window.stride, max(floor_div(slack, window.stride) + 1, 1), 0);
  }
  op.require(result >= 0, Problem::InputTooSmall, too_small, window.extent(), size + padding);
  op.tolerate(op.flag("ceil_mode") ? result == 0 : slack < 0, too_small, window.extent(), size + padding);
  return result;
}

}  // namespace

Shape pooled_shape(Op& op, const Shape& x) {
  require_poolable(op, x);
  Shape dims = part_of(x, 0, 2);
  for (const Window& window : pool_windows(op, x)) {
    op.require(window.leading_padding < window.kernel && window.padding - window.leading_padding < window.kernel,
               Problem::InvalidArgument, "the padding is as large as the window of {}", window.kernel);
    dims.push_back(pooled_size(op, x[dims.size()], window));
  }
  return dims;
}

Shape globally_pooled_shape(Op& op, const Shape& x) {
  require_poolable(op, x);
  return joined(part_of(x, 0, 2), Shape(x.size() - 2, 1));
}

namespace {

void pool(Op& op) {
  const Shape dims = pooled_shape(op, op.input(0).dims);
  op.output(op.input(0).type, dims);
  op.output(DType::Int64, dims);
}

void global_pool(Op& op) { op.output(op.input(0).type, globally_pooled_shape(op, op.input(0).dims)); }

void max_unpool(Op& op) {
  const Tensor& x = op.input_of_least_rank(0, 3, "the input");
  op.expect_shape(1, x.dims, "the indices");
  Shape dims = part_of(x.dims, 0, 2);
  for (const Window& window : pool_windows(op, x.dims))
    dims.push_back((x.dims[dims.size()] - 1) * window.stride - window.padding + window.kernel);
  if (op.has_input(2)) {
    const Shape stated = op.integer_list(2, "the output shape");
    op.require(product(stated) >= product(dims), Problem::SizeMismatch, "the output shape {} is smaller than {}",
               stated, dims);
    dims = stated;
  }
  for (const Expr size : dims) op.require(size >= 0, Problem::InputTooSmall, "the output has size {}", size);
  require_indices(op, op.input(1), product(dims), 0);
  op.output(x.type, std::move(dims));
}

void max_roi_pool(Op& op) {
  const Tensor& x = op.input(0, 4, "the input");
  const Expr regions = op.input(1, 2, "the regions").dim(0);
  op.expect_shape(1, {regions, 5}, "the regions");
  const std::vector<int64_t> pooled = op.ints_attribute("pooled_shape");
  if (pooled.size() != 2 || pooled[0] < 1 || pooled[1] < 1) op.malformed("needs two positive sizes in pooled_shape");
  op.output(x.type, {regions, x.dim(1), pooled[0], pooled[1]});
}

void roi_align(Op& op) {
  const Tensor& x = op.input(0, 4, "the input");
  const Expr regions = op.input(1, 2, "the regions").dim(0);
  op.expect_shape(1, {regions, 4}, "the regions");
  op.expect_shape(2, {regions}, "the batch indices");
  require_indices(op, op.input(2), x.dim(0), 0);
  op.output(x.type, {regions, x.dim(1), op.count_attribute("output_height", 1), op.count_attribute("output_width", 1)});
}

constexpr auto kPoolingRules = std::to_array<ShapeRule>({
    {"AveragePool", pool},
    {"GlobalAveragePool", global_pool},
    {"GlobalLpPool", global_pool},
    {"GlobalMaxPool", global_pool},
    {"LpPool", pool},
    {"MaxPool", pool},
    {"MaxRoiPool", max_roi_pool},
    {"MaxUnpool", max_unpool},
    {"RoiAlign", roi_align},
});

}  // namespace

std::span<const ShapeRule> pooling_rules() { return kPoolingRules; }

}  // namespace shapeproof::ir
