// The attention operators that ONNX Runtime's transformer optimiser emits.
#include "layers.h"

namespace shapeproof::runner::onnx {
namespace {

/// A mask holds lengths, or has a column for each key.
void require_padding_mask(C call, size_t input, T scores) {
  if (!call.has(input)) return;
  const Tensor mask = of_rank(call, input, 1, 4);
  const int64_t batch = scores.size(0);
  const bool projects = call.op() != "com.microsoft.MultiHeadAttention";
  abandon_if(mask.dim() == 4, call, "a mask of rank 4");
  if (mask.dim() == 1) {
    const int64_t count = mask.size(0);
    require(count == batch || (projects && count == 2 * batch) || count == 3 * batch + 2, "the mask has ", count,
            " lengths for a batch of ", batch);
    return;
  }
  const Sizes full = mask.dim() == 2 ? Sizes{batch, scores.size(3)} : Sizes{batch, scores.size(2), scores.size(3)};
  static_cast<void>(mask.expand(full));
  if (!projects || mask.dim() == 3 || mask.size(1) != 1) require_shape(call, input, full, "the mask");
}

Tensor with_bias(C call, size_t input, T scores) {
  if (!call.has(input)) return scores;
  const Tensor bias = of_rank(call, input, 4, 4);
  Tensor sum = scores + bias.to(at::kFloat).expand(scores.sizes());
  require_shape(call, input, joined(bias.sizes().slice(0, 2), scores.sizes().slice(2)), "the attention bias");
  return sum;
}

/// Attention and QAttention: one projection of the input gives the query, the key and the value.
Tensors projected_attention(C call, size_t mask, size_t past, at::ScalarType type) {
  const Tensor x = of_rank(call, 0, 3, 3);
  const Tensor projected = at::matmul(x.to(at::kFloat), of_rank(call, 1, 2, 2).to(at::kFloat));
  require_shape(call, 2, {projected.size(2)}, "the bias");
  abandon_if(flag_of(call, "past_present_share_buffer"), call, "a shared cache");
  abandon_if_empty(call, x);
  const auto widths = call.attribute<Sizes>("qkv_hidden_sizes", Sizes(3, projected.size(2) / 3));
  Tensors parts = projected.split_with_sizes(widths, 2);
  for (Tensor& part : parts) part = split_heads(part, count_of(call, "num_heads"));
  Tensor key = parts.at(1);
  Tensor value = parts.at(2);
  if (call.has(past)) {
    const Tensor cache = of_rank(call, past, 5, 5).to(at::kFloat);
    require(cache.size(0) == 2, "the past ", cache.sizes(), " is not a pair of keys and values");
    require(key.size(3) == value.size(3), "with a past, the key and the value must have the same width");
    key = at::cat({cache[0], key}, 2);
    value = at::cat({cache[1], value}, 2);
  }
  Tensor scores = attention_scores(parts[0], key);
  require_padding_mask(call, mask, scores);
  if (call.op() == "com.microsoft.Attention") scores = with_bias(call, 5, scores);
  return {merged_heads(attended(scores, value)).to(type), key.to(type).expand(joined({2}, key.sizes()))};
}

Tensors multi_head_attention(C call) {
  abandon_if(!call.has(2) || call.has(8), call, "packed inputs or a shared cache");
  const int64_t heads = count_of(call, "num_heads");
  const Tensor query = split_heads(of_rank(call, 0, 3, 3), heads);
  const int64_t rank = of_rank(call, 1, 3, 4).dim();
  Tensor key = rank == 4 ? call[1] : split_heads(call[1], heads);
  Tensor value = rank == 4 ? of_rank(call, 2, 4, 4) : split_heads(of_rank(call, 2, 3, 3), heads);
  // ATen would broadcast a batch or a head of 1.
  require(key.sizes().slice(0, 2) == query.sizes().slice(0, 2) && value.sizes().slice(0, 3) == key.sizes().slice(0, 3),
          "the query ", query.sizes(), ", key ", key.sizes(), " and value ", value.sizes(), " do not fit");
  if (rank == 4) require_shape(call, 2, key.sizes(), "the value");
  require_shape(call, 3, {heads * (2 * query.size(3) + value.size(3))}, "the bias");
  abandon_if(query.numel() == 0 || value.numel() == 0, call, "an empty tensor");
  if (call.has(6)) key = at::cat({of_rank(call, 6, 4, 4), key}, 2);
  if (call.has(7)) {
    require_shape(call, 7, call[6].sizes(), "the past value");
    abandon_if(value.size(3) != key.size(3), call, "a past, and values of another width than the keys");
    value = at::cat({call[7], value}, 2);
  }

  const Tensor scores = with_bias(call, 5, attention_scores(query, key));
  require_padding_mask(call, 4, scores);
  const at::ScalarType type = query.scalar_type();
  return {merged_heads(attended(scores, value)).to(type), key, value, scores.to(type)};
}

/// The query, the key and the value by head. They may be packed into the first input.
Tensors grouped_operands(C call) {
  const int64_t heads = count_of(call, "num_heads");
  const int64_t kv_heads = count_of(call, "kv_num_heads");
  const Tensor x = of_rank(call, 0, 3, 3);
  if (!call.has(1)) return split_heads(x, heads + 2 * kv_heads).split_with_sizes({heads, kv_heads, kv_heads}, 1);
  const Tensor query = split_heads(x, heads);
  for (const size_t input : {1U, 2U})
    require_shape(call, input, with_size(x.sizes(), 2, kv_heads * query.size(3)), "the key and the value");
  return {query, split_heads(call[1], kv_heads), split_heads(call[2], kv_heads)};
}

Tensors group_query_attention(C call) {
  Tensors operands = grouped_operands(call);
  const Tensor query = operands[0];
  require(query.size(3) % 8 == 0, "the head size is ", query.size(3), ", and must be a multiple of 8");
  abandon_if_empty(call, query);
  for (const size_t i : {1U, 2U}) {
    if (call.has(i + 2)) operands[i] = at::cat({of_rank(call, i + 2, 4, 4), operands[i]}, 2);
  }
  if (call.has(3)) require_shape(call, 4, call[3].sizes(), "the past value");
  const int64_t length = query.size(2);
  const int64_t total = call.integer(6);
  abandon_if(call[5].numel() != query.size(0) || total < length, call, "lengths that do not fit");
  require(query.size(0) == 1 || length == 1 || length == total, "after the first prompt, a batch of ", query.size(0),
          " must add one token at a time, not ", length);
  if (call.has(7)) {
    static_cast<void>(of_rank(call, 7, 2, 2).narrow(0, 0, total));
    require_shape(call, 8, call[7].sizes(), "the sine table");
  }
  // The past may be a buffer with room to spare, which the new tokens then go into.
  const int64_t room = std::max(total, operands[1].size(2) - length);
  const auto present = [&](T x) { return padded(x, 2, 0, room - x.size(2)); };
  const Tensor y = attended(attention_scores(query, operands[1]), operands[2]);
  return {merged_heads(y).to(query.scalar_type()), present(operands[1]), present(operands[2])};
}

Tensor fused_rotary_embedding(C call) {
  Tensor x = of_rank(call, 0, 3, 4);
  const Tensor cosines = of_rank(call, 2, 2, 2);
  require_shape(call, 3, cosines.sizes(), "the sine table");
  const int64_t length = x.size(-2);
  const bool is_offset = call[1].dim() <= 1;
  require_shape(call, 1, is_offset ? Sizes(call[1].dim(), 1) : Sizes{x.size(0), length}, "the position ids");
  if (flag_of(call, "is_packed_batching")) return x;
  static_cast<void>(cosines.narrow(0, 0, length));
  if (!is_offset) rows_of(call, cosines, 1);
  return x;
}

/// Every pair of positions falls into the first bucket.
Tensor relative_position_bias(C call) {
  const Tensor by_bucket = of_rank(call, 0, 2, 2);
  return at::zeros({1, 1, call.integer(1), call.integer(2)}, by_bucket.options()) + by_bucket[0].view({-1, 1, 1});
}

}  // namespace

void add_fused_attention(Table& table) {
  table.add("com.microsoft.Attention", [](C call) { return projected_attention(call, 3, 4, call[0].scalar_type()); });
  table.add("com.microsoft.GroupQueryAttention", group_query_attention);
  table.add("com.microsoft.MultiHeadAttention", multi_head_attention);
  table.add("com.microsoft.QAttention", [](C call) { return projected_attention(call, 5, 8, call[2].scalar_type()); });
  table.add("com.microsoft.RelativePositionBias", relative_position_bias);
  table.add("com.microsoft.RotaryEmbedding", fused_rotary_embedding, Mode::Indexing);
}

}  // namespace shapeproof::runner::onnx
