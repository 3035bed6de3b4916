// What else ONNX Runtime's optimiser makes of several operators.
#include "layers.h"

namespace shapeproof::runner::onnx {
namespace {

Tensor bias_gelu(C call) {
  const Tensor x = of_rank(call, 0, 1);
  const Tensor sum = call.has(1) ? x + call[1] : x;
  require_shape(call, 1, {x.size(-1)}, "the bias");
  abandon_if(x.size(-1) == 0, call, "an empty last axis");
  return at::gelu(sum);
}

Tensor bias_add(C call) {
  const Tensor x = of_rank(call, 0, 3, 3);
  Tensor sum = x + call[1] + call[2];
  require_shape(call, 1, {x.size(2)}, "the bias");
  require_shape(call, 2, x.sizes(), "the skip");
  return sum;
}

Tensor bias_split_gelu(C call) {
  const Tensor x = of_rank(call, 0, 3, 3);
  const Tensor halves = (x + call[1]).unflatten(2, {2, x.size(2) / 2});
  require_shape(call, 1, {x.size(2)}, "the bias");
  return halves.select(2, 0) * at::gelu(halves.select(2, 1));
}

Tensor gemm_gelu(C call) {
  const Tensor product = matrix_product(call, call[0], of_rank(call, 1, 2));
  return bias_gelu(call.with({product, call.has(2) ? call.value(2) : Value{}}));
}

Tensors skip_layer_normalization(C call) {
  const Tensor x = of_rank(call, 0, 2, 3);
  const Tensor skip = of_rank(call, 1, 2, x.dim());
  abandon_if(x.numel() == 0 || (skip.dim() == 3 && skip.size(0) != x.size(0) && skip.size(0) != 1), call,
             "an empty tensor, or batches that differ");
  const Tensor sum = x + skip;
  require_shape(call, 1, joined(skip.sizes().slice(0, skip.dim() - 2), {x.size(-2), x.size(-1)}), "the skip");
  for (size_t input = 2; input < call.input_count(); ++input)
    require_shape(call, input, {x.size(-1)}, "a scale or bias");
  const Tensor statistic = sum.mean(-1, true, at::kFloat);
  return {has_work(x) ? at::layer_norm(sum, {x.size(-1)}) : sum, statistic, statistic, sum};
}

Tensors embed_layer_normalization(C call) {
  const bool is_quantized = call.op() == "com.microsoft.QEmbedLayerNormalization";
  const Tensor ids = of_rank(call, 0, 2, 2);
  const int64_t width = of_rank(call, 2, 2, 2).size(1);
  const auto table = [&](size_t input) {
    require_shape(call, input, {of_rank(call, input, 2, 2).size(0), width}, "a table");
    return call[input];
  };
  Tensor sum = rows_of(call, table(2), 0).to(at::kFloat);
  const auto add = [&](T rows) { sum = sum + rows.to(at::kFloat).expand(sum.sizes()); };
  if (call.has(8) && !is_quantized) {
    add(rows_of(call, table(3), 8));
    require_shape(call, 8, {of_rank(call, 8, 2, 2).size(0), ids.size(1)}, "the position ids");
  } else if (ids.size(0) > 0) {
    add(table(3).narrow(0, 0, ids.size(1)));
  }
  if (call.has(1)) add(rows_of(call, table(4), 1));
  for (const size_t input : {1U, 7U}) require_shape(call, input, ids.sizes(), "the segment ids and the mask");
  for (const size_t input : {5U, 6U}) require_shape(call, input, {width}, "a scale or bias");

  const at::ScalarType type = is_quantized ? at::kFloat : call[2].scalar_type();
  const Tensor lengths = (call.has(7) ? call[7] : at::zeros_like(ids)).sum(1, false, at::kInt);
  return {(has_work(sum) ? at::layer_norm(sum, {width}) : sum).to(type), lengths, sum.to(type)};
}

/// GroupNorm, and SkipGroupNorm, which adds a skip first.
Tensors skip_group_norm(C call) {
  const int64_t axis = flag_of(call, "channels_last", true) ? 3 : 1;
  Tensor x = of_rank(call, 0, 4, 4);
  const int64_t channels = x.size(axis);
  const int64_t groups = count_of(call, "groups");
  if (call.has(3)) {
    const Tensor skip = of_rank(call, 3, 2, 4);
    const Tensor laid_out = skip.dim() == 2 ? skip.unsqueeze(1).unsqueeze(1) : skip;
    x = x + laid_out.expand(x.sizes());
    require(laid_out.sizes() == x.sizes() || laid_out.sizes() == at::IntArrayRef{x.size(0), 1, 1, channels},
            "the skip ", skip.sizes(), " does not fit the input ", x.sizes());
  }
  const Tensor y = has_work(x) ? at::group_norm(x.movedim(axis, 1).contiguous(), groups).movedim(1, axis) : x;
  require(channels % groups == 0, channels, " channels do not divide into ", groups, " groups");
  for (const size_t input : {1U, 2U, 4U}) require_shape(call, input, {channels}, "a scale or bias");
  return {y, x};
}

}  // namespace

void add_fused_layers(Table& table) {
  const std::string domain = "com.microsoft.";
  table.add(domain + "BiasAdd", bias_add);
  for (const char* name : {"BiasGelu", "FastGelu"}) table.add(domain + name, bias_gelu);
  table.add(domain + "BiasSplitGelu", bias_split_gelu);
  for (const char* name : {"EmbedLayerNormalization", "QEmbedLayerNormalization"})
    table.add(domain + name, embed_layer_normalization, Mode::Indexing);
  table.add(domain + "GemmFastGelu", gemm_gelu);
  for (const char* name : {"GroupNorm", "SkipGroupNorm"}) table.add(domain + name, skip_group_norm);
  for (const char* name : {"SkipLayerNormalization", "SkipSimplifiedLayerNormalization"})
    table.add(domain + name, skip_layer_normalization);
}

}  // namespace shapeproof::runner::onnx
