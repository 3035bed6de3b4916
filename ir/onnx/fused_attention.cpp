// The attention operators that ONNX Runtime's transformer optimiser emits, as its CPU kernels check them.
#include "shared.h"

namespace shapeproof::ir {
namespace {

/// The sizes of the attention scores.
struct Scores {
  Expr batch;
  Expr heads;
  Expr queries;
  Expr keys;
};

void check_padding_mask(Op& op, size_t index, const Scores& scores) {
  if (!op.has_input(index)) return;
  const Tensor& mask = op.input(index);
  if (mask.rank() == 1) {
    const Expr size = mask.dim(0);
    const Cond has_starts = op.name() != "com.microsoft.MultiHeadAttention" && size == scores.batch * 2;
    op.require(size == scores.batch || has_starts || size == scores.batch * 3 + 2, Problem::SizeMismatch,
               "the mask has {} lengths for a batch of {}", size, scores.batch);
  } else if (mask.rank() == 2) {
    // The fused operator broadcasts a single column.
    const Cond is_column = op.name() != "com.microsoft.MultiHeadAttention" && mask.dim(1) == 1 &&
                           (mask.dim(0) == scores.batch || mask.dim(0) == 1);
    op.require(is_column || mask.dim(0) == scores.batch, Problem::SizeMismatch,
               "the mask has batch {} and the input {}", mask.dim(0), scores.batch);
    op.require(is_column || mask.dim(1) == scores.keys, Problem::SizeMismatch, "the mask has {} columns for {} keys",
               mask.dim(1), scores.keys);
  } else if (mask.rank() == 4) {
    op.unsure_if(true, "a mask of rank 4 is not modelled");
  } else {
    op.expect_shape(index, {scores.batch, scores.queries, scores.keys}, "the mask");
  }
}

void check_attention_bias(Op& op, size_t index, const Scores& scores) {
  if (!op.has_input(index)) return;
  const Shape outer = part_of(op.input(index, 4, "the attention bias").dims, 0, 2);
  op.require_broadcasts_to(outer, {scores.batch, scores.heads}, "the attention bias's batch");
  op.expect_shape(index, joined(outer, {scores.queries, scores.keys}), "the attention bias");
}

/// Attention and QAttention: one projection of the input gives the query, the key and the value.
void projected_attention(Op& op, size_t mask, size_t past, DType type) {
  const Tensor& x = op.input(0, 3, "the input");
  const Tensor& weights = op.input(1, 2, "the weights");
  const int64_t heads = op.count_attribute("num_heads");
  op.equal(x.dim(2), weights.dim(0), "the input has width {}, but the weights expect {}");
  op.expect_shape(2, {weights.dim(1)}, "the bias");
  op.abandon_if(op.flag("past_present_share_buffer"), "a shared cache is not modelled");
  op.abandon_if_empty(x.dims);

  const std::vector<int64_t> stated = op.ints_attribute("qkv_hidden_sizes", std::vector<int64_t>{});
  const Shape widths = stated.empty() ? Shape(3, floor_div(weights.dim(1), 3)) : Shape(stated.begin(), stated.end());
  if (widths.size() != 3) op.malformed("needs three qkv_hidden_sizes");
  op.equal(weights.dim(1), widths[0] + widths[1] + widths[2],
           "the weights have {} columns, but query, key and value need {}");
  op.equal(widths[0], widths[1], "the query has width {} and the key {}");
  const Expr size = head_size(op, widths[1], heads);
  head_size(op, widths[2], heads);

  if (op.has_input(past)) op.equal(widths[1], widths[2], "with a past, the key has width {} and the value {}");
  const Expr cached = op.has_input(past) ? op.input(past, 5, "the past").dim(3) : 0;
  op.expect_shape(past, {2, x.dim(0), heads, cached, size}, "the past");
  const Scores scores{x.dim(0), heads, x.dim(1), cached + x.dim(1)};
  check_padding_mask(op, mask, scores);
  if (op.name() == "com.microsoft.Attention") check_attention_bias(op, 5, scores);
  op.output(type, with_dim(x.dims, 2, widths[2]));
  op.output(type, {2, x.dim(0), heads, scores.keys, size});
}

void multi_head_attention(Op& op) {
  const int64_t heads = op.count_attribute("num_heads");
  if (!op.has_input(2) || op.has_input(8))
    throw Unmodelled{Problem::Unsupported, "packed inputs and shared caches are not modelled"};
  const Tensor& query = op.input(0, 3, "the query");
  const Expr batch = query.dim(0);
  const Expr size = head_size(op, query.dim(2), heads);
  const bool is_by_head = op.input(1).rank() == 4;
  const Tensor& key = op.input(1, is_by_head ? 4 : 3, "the key");
  const Tensor& value = op.input(2, key.rank(), "the value");
  const Expr length = key.dim(-2);
  const Expr value_size = is_by_head ? size : head_size(op, value.dim(2), heads);
  const auto laid_out = [&](Expr each) {
    return is_by_head ? Shape{batch, heads, length, each} : Shape{batch, length, each * heads};
  };
  op.expect_shape(1, laid_out(size), "the key");
  op.expect_shape(2, laid_out(value_size), "the value");
  op.expect_shape(3, {(size * 2 + value_size) * heads}, "the bias");
  op.abandon_if_empty(joined(query.dims, value.dims));

  const Expr cached = op.has_input(6) ? op.input(6, 4, "the past key").dim(2) : 0;
  op.expect_shape(6, {batch, heads, cached, size}, "the past key");
  op.expect_shape(7, {batch, heads, cached, size}, "the past value");
  if (op.has_input(7)) op.unchecked(value_size != size, "the past has head size {} and the value {}", size, value_size);
  const Scores scores{batch, heads, query.dim(1), cached + length};
  check_padding_mask(op, 4, scores);
  check_attention_bias(op, 5, scores);
  op.output(query.type, with_dim(query.dims, 2, value_size * heads));
  op.output(query.type, {batch, heads, scores.keys, size});
  op.output(query.type, {batch, heads, scores.keys, value_size});
  op.output(query.type, {batch, heads, scores.queries, scores.keys});
}

void group_query_attention(Op& op) {
  const Tensor& query = op.input(0, 3, "the query");
  const Expr batch = query.dim(0);
  const Expr length = query.dim(1);
  const Expr heads = op.count_attribute("num_heads");
  const Expr kv_heads = op.count_attribute("kv_num_heads");
  op.require(floor_mod(heads, kv_heads) == 0, Problem::SizeMismatch,
             "{} query heads are not a multiple of {} key heads", heads, kv_heads);
  const Expr size = head_size(op, query.dim(2), op.has_input(1) ? heads : heads + kv_heads * 2);
  op.require(floor_mod(size, 8) == 0, Problem::SizeMismatch, "the head size is {}, and must be a multiple of 8", size);
  op.expect_shape(1, {batch, length, size * kv_heads}, "the key");
  op.expect_shape(2, {batch, length, size * kv_heads}, "the value");
  op.abandon_if_empty(query.dims);

  const Expr cached = op.has_input(3) ? op.input(3, 4, "the past key").dim(2) : 0;
  op.expect_shape(3, {batch, kv_heads, cached, size}, "the past key");
  op.expect_shape(4, {batch, kv_heads, cached, size}, "the past value");
  op.unchecked(op.input(5).size() != batch, "there are {} lengths for a batch of {}", op.input(5).size(), batch);
  const Expr total = op.integer(6, "the total length");
  op.unchecked(total < length, "the total length {} is less than the {} new tokens", total, length);
  op.require(batch == 1 || length == 1 || length == total, Problem::SizeMismatch,
             "after the first prompt, a batch of {} must add one token at a time, not {}", batch, length);
  if (op.has_input(7)) {
    const Tensor& table = op.input(7, 2, "the cosine table");
    op.expect_shape(8, table.dims, "the sine table");
    op.require(total <= table.dim(0), Problem::IndexOutOfRange, "a length of {} outgrows a table of {} positions",
               total, table.dim(0));
    op.unsure_if(floor_mod(size, 16) != 0 || floor_mod(table.dim(1), 8) != 0 || table.dim(1) * 2 > size,
                 "this width of rotary table is not modelled");
  }
  op.unsure_if(op.has_input(9) || op.has_input(10), "position ids and attention bias are not modelled");
  op.output(query.type, {batch, length, size * heads});
  const Shape present{batch, kv_heads, op.greatest(total, cached), size};
  op.output(query.type, present);
  op.output(query.type, present);
}

void fused_rotary_embedding(Op& op) {
  const Tensor& x = op.input(0, op.input(0).rank() == 4 ? 4 : 3, "the input");
  const Expr length = x.dim(-2);
  const Tensor& table = op.input(2, 2, "the cosine table");
  op.expect_shape(3, table.dims, "the sine table");
  const int64_t rotated = op.int_attribute("rotary_embedding_dim", 0);
  const Expr width = x.rank() == 4 ? x.dim(1) * x.dim(3) : x.dim(2);
  const Expr size = rotated == 0 ? table.dim(1) * 2 : floor_div(width, op.count_attribute("num_heads"));
  op.unsure_if((x.rank() == 4 ? x.dim(3) != size : floor_mod(width, size) != 0) ||
                   (rotated != 0 && (table.dim(1) * 2 != rotated || rotated > size)),
               "the tables may not fit the heads, which ONNX Runtime checks only in part");

  const Tensor& positions = op.input(1);
  const bool is_offset = positions.rank() <= 1;
  op.expect_shape(1, is_offset ? Shape(positions.dims.size(), 1) : Shape{x.dim(0), length}, "the position ids");
  op.require(op.flag("is_packed_batching") || length <= table.dim(0), Problem::IndexOutOfRange,
             "a length of {} outgrows a table of {} positions", length, table.dim(0));
  if (!is_offset && !op.flag("is_packed_batching")) require_indices(op, positions, table.dim(0), 0);
  if (is_offset && positions.source == Source::Sizes) {
    const Expr end = op.integer(1, "the offset") + length;
    op.unchecked(end > table.dim(0), "a length of {} outgrows a table of {} positions", end, table.dim(0));
  }
  same_shape(op);
}

void relative_position_bias(Op& op) {
  const Tensor& table = op.input(0, 2, "the bias table");
  const Shape lengths{op.integer(1, "the query length"), op.integer(2, "the key length")};
  for (const Expr length : lengths) op.require(length >= 0, Problem::InvalidArgument, "a length is {}", length);
  op.output(table.type, joined({1, table.dim(1)}, lengths));
}

constexpr auto kFusedAttentionRules = std::to_array<ShapeRule>({
    {"com.microsoft.Attention", [](Op& op) { projected_attention(op, 3, 4, op.input(0).type); }},
    {"com.microsoft.GroupQueryAttention", group_query_attention},
    {"com.microsoft.MultiHeadAttention", multi_head_attention},
    {"com.microsoft.QAttention", [](Op& op) { projected_attention(op, 5, 8, op.input(2).type); }},
    {"com.microsoft.RelativePositionBias", relative_position_bias},
    {"com.microsoft.RotaryEmbedding", fused_rotary_embedding},
});

}  // namespace

std::span<const ShapeRule> fused_attention_rules() { return kFusedAttentionRules; }

}  // namespace shapeproof::ir
