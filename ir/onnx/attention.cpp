// The standard's attention operators.
#include "shared.h"

namespace shapeproof::ir {

Expr head_size(Op& op, Expr width, Expr heads) {
  op.require(heads > 0 && floor_mod(width, heads) == 0, Problem::SizeMismatch,
             "a width of {} does not divide into {} heads", width, heads);
  return floor_div(width, heads);
}

namespace {

/// An operand as [batch, heads, length, head size], whether or not its heads are packed.
Shape by_head(Op& op, size_t index, int64_t rank, const char* heads_attribute, const char* role) {
  const Tensor& x = op.input(index, rank == 4 ? 4 : 3, role);
  if (x.rank() == 4) return x.dims;
  const int64_t heads = op.count_attribute(heads_attribute);
  return {x.dim(0), heads, x.dim(1), head_size(op, x.dim(2), heads)};
}

void check_mask(Op& op, const Shape& scores) {
  const Tensor& mask = op.input_of_least_rank(3, 2, "the mask");
  if (mask.rank() > 4) op.fail(Problem::RankMismatch, "the mask {} has more than 4 axes", mask.dims);
  op.require_broadcasts_to(part_of(mask.dims, 0, -2), part_of(scores, 0, 2), "the mask's batch");
  // The standard lets these two broadcast or be padded, which runtimes follow only in part.
  op.require(mask.dim(-2) == scores[2] || mask.dim(-2) == 1 || op.input(0).rank() == 3, Problem::SizeMismatch,
             "the mask has {} rows for {} queries", mask.dim(-2), scores[2]);
  const Cond is_padded = op.version() >= 24 && mask.dim(-1) < scores[3];
  op.require(mask.dim(-1) == scores[3] || is_padded, Problem::SizeMismatch, "the mask has {} columns for {} keys",
             mask.dim(-1), scores[3]);
  op.unsure_if(mask.dim(-2) != scores[2] || is_padded,
               "the mask is not the size of the scores, on which runtimes differ");
}

void attention(Op& op) {
  const int64_t rank = op.input(0).rank();
  const Shape query = by_head(op, 0, rank, "q_num_heads", "the query");
  const Shape key = by_head(op, 1, rank, "kv_num_heads", "the key");
  const Shape value = by_head(op, 2, rank, "kv_num_heads", "the value");
  op.equal(query[0], key[0], "the query has batch {} and the key {}");
  op.equal(query[0], value[0], "the query has batch {} and the value {}");
  op.abandon_if(rank == 3 && (query[3] != key[3] || key[2] != value[2]),
                "with packed heads, ONNX Runtime does not check that query, key and value fit");
  op.equal(query[3], key[3], "the query has head size {} and the key {}");
  op.equal(key[1], value[1], "the key has {} heads and the value {}");
  op.equal(key[2], value[2], "there are {} keys and {} values");
  op.require(floor_mod(query[1], key[1]) == 0, Problem::SizeMismatch,
             "{} query heads are not a multiple of {} key heads", query[1], key[1]);
  op.abandon_if_empty(joined(query, value));

  const Expr past = op.has_input(4) ? op.input(4, 4, "the past key").dim(2) : 0;
  op.expect_shape(4, with_dim(key, 2, past), "the past key");
  op.expect_shape(5, with_dim(value, 2, past), "the past value");
  op.expect_shape(6, {query[0]}, "the unpadded lengths");
  const Expr total = past + key[2];
  const Shape scores = with_dim(query, 3, total);
  if (op.has_input(3)) check_mask(op, scores);

  const DType type = op.input(0).type;
  op.output(type, rank == 4 ? with_dim(query, 3, value[3]) : Shape{query[0], query[2], query[1] * value[3]});
  op.output(type, with_dim(key, 2, total));
  op.output(op.input(2).type, with_dim(value, 2, total));
  op.output(type, scores);
}

void rotary_embedding(Op& op) {
  const Shape x = by_head(op, 0, op.input(0).rank(), "num_heads", "the input");
  const int64_t stated = op.int_attribute("rotary_embedding_dim", 0);
  const Expr rotated = stated > 0 ? stated : x[3];
  op.require(rotated <= x[3], Problem::SizeMismatch, "cannot rotate {} of a head of size {}", rotated, x[3]);
  Shape table{x[0], x[2], floor_div(rotated, 2)};
  if (op.has_input(3)) {
    op.expect_shape(3, {x[0], x[2]}, "the position ids");
    table = {op.input(1, 2, "the cosine table").dim(0), table[2]};
    require_indices(op, op.input(3), table[0], 0);
    op.require(x[2] <= table[0], Problem::IndexOutOfRange, "a length of {} outgrows a table of {} positions", x[2],
               table[0]);
  }
  op.expect_shape(1, table, "the cosine table");
  op.expect_shape(2, table, "the sine table");
  same_shape(op);
}

void linear_attention(Op& op) {
  const Shape query = by_head(op, 0, 3, "q_num_heads", "the query");
  const Shape value = by_head(op, 2, 3, "kv_num_heads", "the value");
  const Expr heads = value[1];
  const auto packed = [&](Expr width) { return Shape{query[0], query[2], width}; };
  op.expect_shape(1, packed(heads * query[3]), "the key");
  op.expect_shape(2, packed(heads * value[3]), "the value");
  op.require(floor_mod(query[1], heads) == 0, Problem::SizeMismatch,
             "{} query heads are not a multiple of {} key heads", query[1], heads);
  const Shape state{query[0], heads, query[3], value[3]};
  op.expect_shape(3, state, "the past state");
  for (const auto& [index, other_width] : {std::pair(4U, heads * query[3]), std::pair(5U, Expr(1))}) {
    if (!op.has_input(index)) continue;
    const Expr width = op.input(index, 3, "a gate").dim(2);
    op.expect_shape(index, packed(width), "a gate");
    op.require(width == heads || width == other_width, Problem::SizeMismatch,
               "a gate has width {}, and must have {} or {}", width, heads, other_width);
  }
  op.output(op.input(0).type, packed(query[1] * value[3]));
  op.output(op.input(op.has_input(3) ? 3 : 0).type, state);
}

constexpr auto kAttentionRules = std::to_array<ShapeRule>({
    {"Attention", attention},
    {"LinearAttention", linear_attention},
    {"RotaryEmbedding", rotary_embedding},
});

}  // namespace

std::span<const ShapeRule> attention_rules() { return kAttentionRules; }

}  // namespace shapeproof::ir
