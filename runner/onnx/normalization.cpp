// The standard's normalisations.
#include "kernels.h"

namespace shapeproof::runner::onnx {
namespace {

Tensors batch_normalization(C call) {
  abandon_if(!flag_of(call, "spatial", true), call, "spatial=0");
  const Tensor x = of_rank(call, 0, 1).dim() == 1 ? call[0].unsqueeze(1) : call[0];
  const auto statistic = [&](size_t input) { return call[input].to(x.scalar_type()); };
  const Tensor y = has_work(x) ? at::batch_norm(x, statistic(1), statistic(2), statistic(3), statistic(4), false, 0,
                                                real_of(call, "epsilon", 1e-5), false)
                               : x;
  for (size_t input = 0; const char* role : {"the scale", "the bias", "the mean", "the variance"})
    require_shape(call, ++input, {x.size(1)}, role);
  return {y.reshape(call[0].sizes()), call[3], call[4], call[3], call[4]};
}

Tensor instance_normalization(C call) {
  const Tensor x = of_rank(call, 0, 3);
  const Tensor y = has_work(x) ? at::group_norm(x, x.size(1), call[1], call[2], real_of(call, "epsilon", 1e-5)) : x;
  require_shape(call, 1, {x.size(1)}, "the scale");
  require_shape(call, 2, {x.size(1)}, "the bias");
  return y;
}

Tensor group_normalization(C call) {
  const Tensor x = of_rank(call, 0, 2);
  const int64_t groups = count_of(call, "num_groups");
  abandon_if(x.numel() == 0 || x.size(1) % groups != 0, call, "an empty tensor, or channels that make no groups");
  const int64_t count = call.opset() >= 21 ? x.size(1) : groups;
  const auto by_channel = [&](size_t input) {
    return call[input].flatten().expand({count}).unsqueeze(1).expand({count, x.size(1) / count}).flatten();
  };
  const Tensor scale = by_channel(1);
  const Tensor bias = by_channel(2);
  return has_work(x) ? at::group_norm(x, groups, scale, bias, real_of(call, "epsilon", 1e-5)) : x;
}

/// Spelled out, since ATen's does not broadcast its scale and bias.
Tensors layer_normalization(C call) {
  const Tensor x = call[0];
  const int64_t axis = axis_in(int_of(call, "axis", -1), x.dim());
  const Tensor rows = as_matrix(x, axis).to(at::kFloat);
  require(rows.size(1) > 0, "the normalised axes of ", x.sizes(), " are empty");
  const bool is_centred = call.op() == "LayerNormalization";
  const Tensor mean = rows.mean(1, true);
  const Tensor centred = is_centred ? rows - mean : rows;
  const Tensor inverse_deviation = ((centred * centred).mean(1, true) + real_of(call, "epsilon", 1e-5)).rsqrt();
  Tensor y = (centred * inverse_deviation).reshape(x.sizes()) * call[1].expand(x.sizes());
  if (call.has(2)) y = y + call[2].expand(x.sizes());
  const Sizes statistics = joined(x.sizes().slice(0, axis), Sizes(x.dim() - axis, 1));
  return {y.to(call[is_centred ? 0 : 1].scalar_type()), mean.reshape(statistics),
          inverse_deviation.reshape(statistics)};
}

Tensor lp_normalization(C call) {
  const Tensor x = call[0];
  const int64_t axis = axis_in(int_of(call, "axis", -1), x.dim());
  abandon_if_empty(call, x);
  return x / at::linalg_vector_norm(x, int_of(call, "p", 2), axis, true);
}

Tensor mean_variance_normalization(C call) {
  const auto axes = call.attribute<Sizes>("axes", Sizes{0, 2, 3});
  const Tensor centred = call[0] - call[0].mean(axes, true);
  return centred / ((centred * centred).mean(axes, true).sqrt() + 1e-9);
}

Tensor local_response_normalization(C call) {
  Tensor x = of_rank(call, 0, 4, 4);
  if (!has_work(x)) return x;
  const int64_t size = count_of(call, "size");
  const Tensor energy = padded(x * x, 1, (size - 1) / 2, size / 2).unfold(1, size, 1).mean(-1);
  return x / (energy * real_of(call, "alpha", 1e-4) + real_of(call, "bias", 1)).pow(real_of(call, "beta", 0.75));
}

}  // namespace

void add_normalizations(Table& table) {
  table.add("BatchNormalization", batch_normalization);
  table.add("GroupNormalization", group_normalization);
  table.add("InstanceNormalization", instance_normalization);
  table.add("LRN", local_response_normalization);
  for (const char* name : {"LayerNormalization", "RMSNormalization", "SimplifiedLayerNormalization"})
    table.add(name, layer_normalization);
  table.add("LpNormalization", lp_normalization);
  table.add("MeanVarianceNormalization", mean_variance_normalization);
}

}  // namespace shapeproof::runner::onnx
