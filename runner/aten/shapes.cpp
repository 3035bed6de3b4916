#include "shapes.h"

#include <ATen/ExpandUtils.h>

#include "../trouble.h"
#include "arguments.h"

namespace shapeproof::runner::aten {
namespace {

/// Over how many axes an operator slides a window, as its name says: 2 for `max_pool2d_with_indices`.
std::optional<int64_t> window_rank(const std::string& name) {
  const size_t digit = name.find_first_of("123");
  if (digit == std::string::npos || !says_any(name, {"conv", "pool", "upsample"})) return std::nullopt;
  return name[digit] - '0';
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

/// Runs the real kernel on one element of each tensor, which gives the types. `keeps_shape` is false for a reduction.
Values sketch_by_one_element(const Operator& op, const Call& call, bool keeps_shape) {
  Values inputs = call.inputs();
  std::vector<int64_t> sizes;
  for (size_t input = 0; input < call.input_count(); ++input) {
    const at::Tensor& operand = call.held(input);
    if (operand.dim() == 0) continue;
    if (keeps_shape) sizes = at::infer_size(sizes, operand.sizes());
    inputs[input] = at::ones({1}, operand.scalar_type());
  }
  Values outputs = op.run(call.with(std::move(inputs)).on(at::kCPU));
  for (Value& output : outputs) output = at::empty(sizes, call.options(std::get<at::Tensor>(output).scalar_type()));
  return outputs;
}

Values sketch_attention(const Call& call) {
  const auto of = [&](std::string_view name) { return call[input_for(call, name)]; };
  // One head of keys broadcasts to any number of groups.
  const auto one_head = [](const at::Tensor& x) { return x.dim() > 2 ? x.narrow(-3, 0, 1) : x; };
  const bool is_grouped = call.has(input_for(call, "enable_gqa")) && call.integer(input_for(call, "enable_gqa")) != 0;
  const at::Tensor key = is_grouped ? one_head(of("key")) : of("key");
  return {of("query").matmul(key.mT()).matmul(is_grouped ? one_head(of("value")) : of("value"))};
}

}  // namespace

Values run_without_data(const Operator& op, const Call& call) {
  // This meta kernel does not look at the shapes.
  if (op.name() == "copy_") call[1].expand_as(call[0]);
  try {
    return op.run(call);
  } catch (const c10::Error&) {
    const std::optional<int64_t> rank = window_rank(op.name());
    if (!rank) throw;
    return run_on_empty_batch(op, call, *rank);
  }
}

std::function<Values(const Call&)> sketch_for(const Operator& op) {
  if (op.is_in_place() && !op.has_tag(at::Tag::inplace_view)) return [](const Call& call) { return Values{call[0]}; };
  if (op.has_tag(at::Tag::pointwise) || op.is_among({"hardswish", "hardtanh", "log_sigmoid", "relu6"}) ||
      (op.name() == "where" && op.parameter("other")))
    return [op](const Call& call) { return sketch_by_one_element(op, call, true); };
  if (op.is_among({"max", "median", "min"}) && op.schema().arguments().size() == 1)
    return [op](const Call& call) { return sketch_by_one_element(op, call, false); };
  if (op.is_among({"batch_norm", "flip", "group_norm", "instance_norm", "layer_norm", "prelu", "rms_norm", "roll"}))
    return [](const Call& call) { return Values{at::empty_like(call[0])}; };
  if (op.name() == "embedding") return [](const Call& call) { return Values{call[1].unsqueeze(-1) * call[0][0]}; };
  if (op.name() == "binary_cross_entropy")
    return [op](const Call& call) {
      return Values{at::mse_loss(call[0], call[1], op.argument(call, "reduction").toInt())};
    };
  if (op.name() == "scaled_dot_product_attention") return sketch_attention;
  return {};
}

}  // namespace shapeproof::runner::aten
