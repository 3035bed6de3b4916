// Attention. PyTorch has fused kernels for tensors of four axes, which check less than the one made of other operators.
#include "elementwise.h"

namespace shapeproof::ir::aten {
namespace {

/// The shape of the keys or values, once each head is repeated for its group of queries.
Shape with_query_heads(Op& op, Name name) {
  if (!op.flag("enable_gqa")) return op.tensor(name).dims;
  const Expr heads = op.tensor_of_least_rank("query", 3).dim(-3);
  const Tensor& x = op.tensor_of_least_rank(name, 3);
  op.require(floor_mod(heads, x.dim(-3)) == 0, Problem::SizeMismatch,
             "{} query heads do not divide among {} heads of {}", heads, x.dim(-3), role_of(name));
  return with_dim(x.dims, -3, heads);
}

void check_attention_mask(Op& op, const Shape& scores, bool may_be_fused) {
  const Tensor& mask = op.tensor("attn_mask");
  if (mask.type != DType::Bool && !is_floating(mask.type))
    op.fail(Problem::TypeMismatch, "the mask must be bool or float, but is {}", std::string(name_of(mask.type)));
  if (mask.type == DType::Float32) {
    op.unsure_if(op.type() != mask.type, "only some kernels take a mask of another type than the query");
  } else if (mask.type != DType::Bool) {
    op.same_type(op.type(), mask.type);
  }
  if (op.flag("is_causal")) {
    op.require(may_be_fused, Problem::InvalidArgument, "it takes either a mask or is_causal");
    op.unsure_if(true, "only some kernels take a mask together with is_causal");
  }
  op.require_broadcasts_to(mask.dims, scores, "the mask");
  op.unsure_if(may_be_fused && mask.rank() < 2, "only some kernels take a mask of fewer than two axes");
}

void dot_product_attention(Op& op) {
  const Tensor& query = op.tensor_of_least_rank("query", 2);
  for (const Name name : {"query", "key", "value"}) {
    op.abandon_if_empty(op.tensor_of_least_rank(name, 2).dims);
    op.same_type(query.type, op.tensor(name).type);
  }
  const bool may_be_fused = query.rank() == 4;
  require_within(op, "dropout_p", -HUGE_VAL, 1);
  op.unsure_if(op.number("dropout_p").value_or(0) < 0, "only some kernels refuse a negative dropout_p");
  const Shape keys = with_query_heads(op, "key");
  const Shape values = with_query_heads(op, "value");
  const Expr count = op.tensor("key").dim(-2);
  op.equal(query.dim(-1), keys.back(), "queries of width {} meet keys of width {}");
  const Shape scores = joined(op.broadcast(part_of(query.dims, 0, -2), part_of(keys, 0, -2)), {query.dim(-2), count});
  if (op.has("attn_mask")) check_attention_mask(op, scores, may_be_fused);
  op.abandon_if(may_be_fused && count != op.tensor("value").dim(-2),
                "only some kernels check that keys and values are as many");
  op.output(op.type(), matmul_shape(op, scores, values), may_be_fused ? Strides::Unknown : Strides::Contiguous);
}

/// The same tensor in a layout that we do not follow, as that of a layer's fused kernel or of an array with gaps.
void any_layout(Op& op) { op.output_as_is(op.self(), {op.self_id(), Elements::InOrder, Strides::Unknown}); }

constexpr auto kAttention = std::to_array<Operator>({
    {"any_layout", any_layout},
    {"scaled_dot_product_attention", dot_product_attention, {First, kIntegral, kComplex}},
});

}  // namespace

std::span<const Operator> attention_operators() { return kAttention; }

}  // namespace shapeproof::ir::aten
