// The standard's attention operators.
#include <cmath>

#include "layers.h"

namespace shapeproof::runner::onnx {
namespace {

Tensor for_each_head(T x, int64_t heads) {
  require(heads % x.size(1) == 0, heads, " query heads are not a multiple of ", x.size(1), " key heads");
  return x.to(at::kFloat).unsqueeze(2).expand({-1, -1, heads / x.size(1), -1, -1}).flatten(1, 2);
}

/// An operand as [batch, heads, length, head size], whether or not its heads are packed.
Tensor by_head(C call, size_t input, const char* heads_attribute) {
  const int64_t rank = of_rank(call, 0, 3, 4).dim();
  Tensor x = of_rank(call, input, rank, rank);
  return rank == 4 ? x : split_heads(x, count_of(call, heads_attribute));
}

Tensor as_the_input(C call, T heads) { return call[0].dim() == 4 ? heads : merged_heads(heads); }

Tensor masked(C call, T scores) {
  const Tensor mask = of_rank(call, 3, 2, 4);
  // The standard lets these two axes broadcast or be padded, which runtimes follow only in part.
  abandon_if(call.opset() >= 24 && mask.size(-1) < scores.size(3), call, "a mask that is to be padded");
  abandon_if(mask.size(-2) != scores.size(2) && (mask.size(-2) == 1 || call[0].dim() == 3), call,
             "a mask that lacks a row for each query");
  const Tensor full = mask.expand(scores.sizes());
  require(mask.size(-1) == scores.size(3), "the mask has ", mask.size(-1), " columns for ", scores.size(3), " keys");
  return scores + (full.scalar_type() == at::kBool ? full.log() : full);
}

Tensors attention(C call) {
  const Tensor query = by_head(call, 0, "q_num_heads");
  Tensor key = by_head(call, 1, "kv_num_heads");
  Tensor value = by_head(call, 2, "kv_num_heads");
  require(query.size(0) == key.size(0) && key.sizes().slice(0, 2) == value.sizes().slice(0, 2), "the query ",
          query.sizes(), ", key ", key.sizes(), " and value ", value.sizes(), " differ in batch or heads");
  abandon_if(call[0].dim() == 3 && (query.size(3) != key.size(3) || key.size(2) != value.size(2)), call,
             "packed heads that do not fit");
  abandon_if(query.numel() == 0 || value.numel() == 0, call, "an empty tensor");
  require(key.size(2) == value.size(2), "there are ", key.size(2), " keys and ", value.size(2), " values");
  if (call.has(4)) key = at::cat({of_rank(call, 4, 4, 4), key}, 2);
  if (call.has(5)) value = at::cat({of_rank(call, 5, 4, 4), value}, 2);
  require_shape(call, 6, {query.size(0)}, "the unpadded lengths");

  Tensor scores = attention_scores(query, key);
  if (call.has(3)) scores = masked(call, scores).to(at::kFloat);
  const Tensor y = attended(scores, value).to(query.scalar_type());
  Tensors outputs{as_the_input(call, y), key, value, scores.to(query.scalar_type())};
  outputs.resize(call.output_count());
  return outputs;
}

Tensor rotary_embedding(C call) {
  const Tensor x = by_head(call, 0, "num_heads");
  const int64_t stated = int_of(call, "rotary_embedding_dim", 0);
  const int64_t half = x.narrow(3, 0, stated > 0 ? stated : x.size(3)).size(3) / 2;
  require_shape(call, 3, {x.size(0), x.size(2)}, "the position ids");
  // ATen would broadcast tables that were made for one sample.
  const Sizes table = call.has(3) ? Sizes{of_rank(call, 1, 2, 2).size(0), half} : Sizes{x.size(0), x.size(2), half};
  require_shape(call, 1, table, "the cosine table");
  require_shape(call, 2, table, "the sine table");
  if (call.has(3)) {
    require_indices(held(call.value(3)), 0, table[0]);
    require(x.size(2) <= table[0], "a length of ", x.size(2), " outgrows a table of ", table[0], " positions");
  }
  if (!has_work(x)) return call[0];
  const auto rows = [&](size_t input) {
    return (call.has(3) ? at::embedding(call[input], call[3]) : call[input]).unsqueeze(1);
  };
  const Tensor first = x.narrow(3, 0, half);
  const Tensor second = x.narrow(3, half, half);
  return as_the_input(
      call, at::cat({first * rows(1) - second * rows(2), first * rows(2) + second * rows(1), x.slice(3, 2 * half)}, 3));
}

/// The state gathers all steps at once, without the decay.
Tensors linear_attention(C call) {
  const int64_t heads = count_of(call, "kv_num_heads");
  const Tensor query = split_heads(of_rank(call, 0, 3, 3), count_of(call, "q_num_heads"));
  const Tensor key = split_heads(of_rank(call, 1, 3, 3), heads);
  const Tensor value = split_heads(of_rank(call, 2, 3, 3), heads);
  const Tensor state = at::matmul(key.transpose(2, 3).to(at::kFloat), value.to(at::kFloat));
  const Tensor y = at::matmul(query.to(at::kFloat), for_each_head(state, query.size(1)));
  for (size_t input = 1; input < call.input_count(); ++input) {
    if (input == 3 || !call.has(input)) continue;
    const int64_t width = of_rank(call, input, 3, 3).size(2);
    require_shape(call, input, with_size(call[0].sizes(), 2, width), "a key, value or gate");
    require(input < 3 || width == heads || width == (input == 4 ? call[1].size(2) : 1), "a gate has width ", width,
            " for ", heads, " heads");
  }
  require_shape(call, 3, state.sizes(), "the past state");
  return {merged_heads(y).to(query.scalar_type()), state.to(call[call.has(3) ? 3 : 0].scalar_type())};
}

}  // namespace

Tensor attention_scores(T query, T key) {
  const Tensor products = at::matmul(query.to(at::kFloat), for_each_head(key, query.size(1)).transpose(2, 3));
  return products / std::sqrt(static_cast<double>(query.size(3)));
}

Tensor attended(T scores, T value) { return at::matmul(scores.softmax(3), for_each_head(value, scores.size(1))); }

void add_attention(Table& table) {
  table.add("Attention", attention);
  table.add("LinearAttention", linear_attention);
  table.add("RotaryEmbedding", rotary_embedding);
}

}  // namespace shapeproof::runner::onnx
