// ONNX Runtime's other fusions.
#include <algorithm>

#include "shared.h"

namespace shapeproof::ir {
namespace {

void bias_gelu(Op& op) {
  const Expr width = op.input_of_least_rank(0, 1, "the input").dim(-1);
  op.expect_shape(1, {width}, "the bias");
  op.abandon_if_empty({width});
  same_shape(op);
}

void bias_add(Op& op) {
  op.expect_shape(2, op.input(0, 3, "the input").dims, "the skip");
  bias_gelu(op);
}

void bias_split_gelu(Op& op) {
  const Tensor& x = op.input(0, 3, "the input");
  op.expect_shape(1, {x.dim(2)}, "the bias");
  op.output(x.type, with_dim(x.dims, 2, head_size(op, x.dim(2), 2)));
}

void gemm_fast_gelu(Op& op) {
  const Shape dims = matmul_shape(op, op.input(0).dims, op.input_of_least_rank(1, 2, "the weights").dims);
  op.expect_shape(2, {dims.back()}, "the bias");
  op.output(op.input(0).type, dims);
}

void fused_matmul(Op& op) {
  const auto operand = [&](size_t index, const char* transposed, const char* batch_transposed) {
    Shape dims = op.input(index).dims;
    op.abandon_if_empty(dims);
    if (dims.size() < 2) return dims;
    if (op.flag(batch_transposed)) std::rotate(dims.begin(), dims.begin() + 1, dims.end() - 1);
    if (op.flag(transposed)) std::swap(dims[dims.size() - 2], dims.back());
    return dims;
  };
  op.output(op.input(0).type,
            matmul_shape(op, operand(0, "transA", "transBatchA"), operand(1, "transB", "transBatchB")));
}

void skip_layer_normalization(Op& op) {
  const Tensor& x = op.input(0, op.input(0).rank() == 2 ? 2 : 3, "the input");
  // One sample of the skip may serve the whole batch.
  const Tensor& skip = op.input(1, op.input(1).rank() == 2 ? 2 : x.rank(), "the skip");
  op.abandon_if_empty(x.dims);
  if (skip.rank() == 3)
    op.unchecked(skip.dim(0) != x.dim(0) && skip.dim(0) != 1, "the skip has batch {} and the input {}", skip.dim(0),
                 x.dim(0));
  op.expect_shape(1, joined(part_of(skip.dims, 0, -2), part_of(x.dims, -2)), "the skip");
  for (size_t index = 2; index < op.input_count(); ++index) op.expect_shape(index, {x.dim(-1)}, "a scale or bias");
  op.output(x.type, x.dims);
  op.output(DType::Float32, with_dim(x.dims, -1, 1));
  op.output(DType::Float32, with_dim(x.dims, -1, 1));
  op.output(x.type, x.dims);
}

void embed_layer_normalization(Op& op) {
  const Tensor& ids = op.input(0, 2, "the input ids");
  const Tensor& words = op.input(2, 2, "the word table");
  const Expr width = words.dim(1);
  const Expr positions = op.input(3, 2, "the position table").dim(0);
  op.expect_shape(1, ids.dims, "the segment ids");
  op.expect_shape(3, {positions, width}, "the position table");
  op.expect_shape(5, {width}, "the scale");
  op.expect_shape(6, {width}, "the bias");
  op.expect_shape(7, ids.dims, "the mask");
  require_indices(op, ids, words.dim(0), 0);
  if (op.has_input(1)) {
    const Expr segments = op.input(4, 2, "the segment table").dim(0);
    op.expect_shape(4, {segments, width}, "the segment table");
    require_indices(op, op.input(1), segments, 0);
  }

  const bool is_quantized = op.name() == "com.microsoft.QEmbedLayerNormalization";
  if (op.has_input(8) && !is_quantized) {
    const Expr batch = op.input(8, 2, "the position ids").dim(0);
    op.require_broadcasts_to({batch}, {ids.dim(0)}, "the position ids' batch");
    op.expect_shape(8, {batch, ids.dim(1)}, "the position ids");
    require_indices(op, op.input(8), positions, 0);
  } else {
    op.require(ids.dim(1) <= positions || ids.dim(0) == 0, Problem::IndexOutOfRange,
               "a length of {} outgrows a table of {} positions", ids.dim(1), positions);
  }
  const DType type = is_quantized ? DType::Float32 : words.type;
  op.output(type, joined(ids.dims, {width}));
  op.output(DType::Int32, {ids.dim(0)});
  op.output(type, joined(ids.dims, {width}));
}

void group_norm(Op& op) {
  const Tensor& x = op.input(0, 4, "the input");
  const Expr channels = x.dim(op.flag("channels_last", true) ? 3 : 1);
  const int64_t groups = op.count_attribute("groups");
  op.require(floor_mod(channels, groups) == 0, Problem::SizeMismatch, "{} channels do not divide into {} groups",
             channels, groups);
  for (const size_t index : {1U, 2U, 4U}) op.expect_shape(index, {channels}, "a scale or bias");
  if (op.has_input(3)) {
    const Shape& skip = op.input(3).dims;
    const bool is_per_sample = skip.size() == 4 && skip[1].is(1) && skip[2].is(1);
    const Shape full = is_per_sample ? Shape{x.dim(0), 1, 1, channels} : x.dims;
    op.expect_shape(3, skip.size() == 2 ? Shape{x.dim(0), channels} : full, "the skip");
  }
  same_shape(op);
  same_shape(op);
}

constexpr auto kFusedLayersRules = std::to_array<ShapeRule>({
    {"com.microsoft.BiasAdd", bias_add},
    {"com.microsoft.BiasGelu", bias_gelu},
    {"com.microsoft.BiasSplitGelu", bias_split_gelu},
    {"com.microsoft.EmbedLayerNormalization", embed_layer_normalization},
    {"com.microsoft.FastGelu", bias_gelu},
    {"com.microsoft.FusedMatMul", fused_matmul},
    {"com.microsoft.Gelu", same_shape},
    {"com.microsoft.GemmFastGelu", gemm_fast_gelu},
    {"com.microsoft.GroupNorm", group_norm},
    {"com.microsoft.QEmbedLayerNormalization", embed_layer_normalization},
    {"com.microsoft.QuickGelu", same_shape},
    {"com.microsoft.SkipGroupNorm", group_norm},
    {"com.microsoft.SkipLayerNormalization", skip_layer_normalization},
    {"com.microsoft.SkipSimplifiedLayerNormalization", skip_layer_normalization},
});

}  // namespace

std::span<const ShapeRule> fused_layers_rules() { return kFusedLayersRules; }

}  // namespace shapeproof::ir
