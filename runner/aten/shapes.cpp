#include "shapes.h"

#include <ATen/ExpandUtils.h>
#include <ATen/WrapDimUtils.h>

#include "../trouble.h"
#include "arguments.h"

namespace shapeproof::runner::aten {
namespace {

/// Over how many axes an operator slides a window. Most say so in their names, as `max_pool2d_with_indices` does.
std::optional<int64_t> window_rank(const Operator& op, const Call& call) {
  if (op.name() == "pad") return op.argument(call, "pad").toListRef().size() / 2;
  const size_t digit = op.name().find_first_of("123");
  if (digit == std::string::npos || !says_any(op.name(), {"conv", "im2col", "pool", "upsample"})) return std::nullopt;
  return op.name()[digit] - '0';
}

Values run_on_empty_batch(const Operator& op, const Call& call, int64_t rank) {
  const bool is_single = call.held(0).dim() == rank + 1;
  const at::Tensor batch = is_single ? call[0].unsqueeze(0) : call[0];
  Values inputs = call.inputs();
  inputs[0] = at::empty_like(batch.narrow(0, 0, 0));
  Values outputs = op.run(call.with(std::move(inputs)).on(at::kCPU));
  for (Value& output : outputs) {
    auto& result = std::get<at::Tensor>(output);
    std::vector<int64_t> sizes = result.sizes().vec();
    sizes.at(0) = batch.size(0);
    result = at::empty(at::IntArrayRef(sizes).slice(is_single ? 1 : 0), call.options(result.scalar_type()));
  }
  return outputs;
}

/// Results of these sizes. The real kernel, on one element of each tensor, gives their types.
Values typed_by_one_element(const Operator& op, const Call& call, at::IntArrayRef sizes) {
  Values inputs = call.inputs();
  for (size_t input = 0; input < call.input_count(); ++input) {
    const at::Tensor& operand = call.held(input);
    if (!is_number(operand) && takes_tensors(*op.parameter(operands_of(call)[input].parameter)))
      inputs[input] = at::ones(std::vector<int64_t>(operand.dim(), 1), operand.scalar_type());
  }
  Values outputs = op.run(call.with(std::move(inputs)).on(at::kCPU));
  for (Value& output : outputs) output = at::empty(sizes, call.options(std::get<at::Tensor>(output).scalar_type()));
  return outputs;
}

Values sketch_elementwise(const Operator& op, const Call& call) {
  std::vector<int64_t> sizes;
  for (size_t input = 0; input < call.input_count(); ++input) sizes = at::infer_size(sizes, call.held(input).sizes());
  return typed_by_one_element(op, call, sizes);
}

Values sketch_reduction(const Operator& op, const Call& call) {
  const c10::IValue stated = op.argument(call, "dim");
  const c10::IValue keeps = op.argument(call, "keepdim");
  std::vector<int64_t> axes;
  if (!stated.isNone()) axes = stated.isInt() ? std::vector{stated.toInt()} : stated.toIntVector();
  return typed_by_one_element(op, call, call[0].sum(axes, keeps.isBool() && keeps.toBool()).sizes());
}

Values sketch_loss(const Operator& op, const Call& call) {
  const at::Tensor x = call[0];
  if (op.argument(call, "reduction").toInt() != at::Reduction::None) return {x.sum()};
  const bool has_classes = op.is_among({"cross_entropy_loss", "nll_loss_nd"});
  return {has_classes ? x.sum(x.dim() > 1 ? 1 : 0) : x + call[1]};
}

Values sketch_selection(const Operator& op, const Call& call) {
  std::vector<int64_t> sizes = call.held(0).sizes().vec();
  sizes.at(at::maybe_wrap_dim(op.argument(call, "dim").toInt(), call.held(0).dim())) =
      call.held(input_for(call, "index")).numel();
  return {call[0].new_empty(sizes)};
}

Values sketch_attention(const Operator& op, const Call& call) {
  const auto of = [&](std::string_view name) { return call[input_for(call, name)]; };
  // One head of keys broadcasts to any number of groups.
  const auto one_head = [](const at::Tensor& x) { return x.dim() > 2 ? x.narrow(-3, 0, 1) : x; };
  const bool is_grouped = op.argument(call, "enable_gqa") == c10::IValue(true);
  const at::Tensor key = is_grouped ? one_head(of("key")) : of("key");
  return {of("query").matmul(key.mT()).matmul(is_grouped ? one_head(of("value")) : of("value"))};
}

Values sketch_embedding(const Operator& /*op*/, const Call& call) { return {call[1].unsqueeze(-1) * call[0][0]}; }
Values sketch_target(const Operator& /*op*/, const Call& call) { return {call[0]}; }
Values sketch_like_input(const Operator& /*op*/, const Call& call) { return {at::empty_like(call[0])}; }

using Sketch = Values (*)(const Operator&, const Call&);

Sketch choose_sketch(const Operator& op) {
  if (op.is_in_place()) return op.has_tag(at::Tag::inplace_view) ? nullptr : sketch_target;
  if (op.has_tag(at::Tag::pointwise) || (op.name() == "where" && op.parameter("other")) ||
      op.is_among({"complex", "hardswish", "hardtanh", "log_sigmoid", "polar", "relu6"}))
    return sketch_elementwise;
  // A quantile adds an axis.
  if ((op.parameter("dim") && op.parameter("keepdim") && !op.parameter("q")) || op.is_among({"max", "median", "min"}))
    return op.parameter("other") ? sketch_elementwise : sketch_reduction;
  if (op.is_among({"batch_norm", "flip", "group_norm", "instance_norm", "layer_norm", "prelu", "rms_norm", "roll"}))
    return sketch_like_input;
  if (op.is_among({"binary_cross_entropy", "binary_cross_entropy_with_logits", "cross_entropy_loss", "huber_loss",
                   "l1_loss", "nll_loss_nd"}))
    return sketch_loss;
  if (op.name() == "embedding") return sketch_embedding;
  if (op.name() == "index_select") return sketch_selection;
  return op.name() == "scaled_dot_product_attention" ? sketch_attention : nullptr;
}

}  // namespace

Values run_without_data(const Operator& op, const Call& call) {
  // This meta kernel does not look at the shapes.
  if (op.name() == "copy_") call[1].expand_as(call[0]);
  try {
    return op.run(call);
  } catch (const c10::Error&) {
    const std::optional<int64_t> rank = window_rank(op, call);
    if (!rank) throw;
    return run_on_empty_batch(op, call, *rank);
  }
}

std::function<Values(const Call&)> sketch_for(const Operator& op) {
  const Sketch sketch = choose_sketch(op);
  if (!sketch) return {};
  return [op, sketch](const Call& call) { return sketch(op, call); };
}

}  // namespace shapeproof::runner::aten
