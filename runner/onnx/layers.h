// The parts of layers that their fused and quantised variants are made of.
#pragma once

#include "kernels.h"

namespace shapeproof::runner::onnx {

/// In floats, which quantised operands are converted to. `weights` and `bias` are positions among the inputs.
Tensor convolution(C call, size_t weights, size_t bias);
Tensor gemm(C call);
Tensors pool(C call);
Tensor global_pool(C call);

/// Between [batch, length, width] and [batch, heads, length, head size].
inline Tensor split_heads(T x, int64_t heads) { return x.unflatten(2, {heads, x.size(2) / heads}).transpose(1, 2); }
inline Tensor merged_heads(T x) { return x.transpose(1, 2).flatten(2); }

// On split heads, in floats. Several heads of the query may share one of the key and the value.
Tensor attention_scores(T query, T key);
Tensor attended(T scores, T value);

/// The rows of a table that an input names.
inline Tensor rows_of(C call, T table, size_t input) {
  const Tensor ids = call[input];
  const Sizes shape = joined(ids.sizes(), table.sizes().slice(1));
  Tensor rows = call.is_meta() ? at::empty(shape, table.options()) : table.index_select(0, ids.flatten()).view(shape);
  require_indices(held(call.value(input)), 0, table.size(0));
  return rows;
}

}  // namespace shapeproof::runner::onnx
