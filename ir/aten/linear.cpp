// Matrix products and attention.
#include "arguments.h"

namespace shapeproof::ir::aten {
namespace {

DType product_type(Op& op, size_t a, size_t b) {
  const Tensor& x = op.input(a);
  const Tensor& y = op.input(b);
  // Some kernels return before they look at the types.
  if (x.type != y.type) abandon_if_empty(op, joined(x.dims, y.dims));
  op.unsure_if(x.type == DType::Bool, "few kernels take booleans");
  return same_type(op, x.type, y.type);
}

void matmul(Op& op) {
  const Shape dims = matmul_shape(op, op.input(0).dims, op.input(1).dims);
  output_contiguous(op, {product_type(op, 0, 1), dims});
}

void matrix_product(Op& op) {
  const int64_t rank = op.name() == "aten.bmm" ? 3 : 2;
  const Tensor& a = op.input(0, rank, "the first operand");
  const Tensor& b = op.input(1, rank, "the second operand");
  if (rank == 3) op.equal(a.dim(0), b.dim(0), "the batches differ: {} and {}");
  matmul(op);
}

void linear(Op& op) {
  const Tensor& x = op.input_of_least_rank(0, 1, "the input");
  op.abandon_if(op.input(1).rank() != 2, "a weight that is not a matrix is not modelled");
  const Tensor& weight = op.input(1);
  op.require(x.dim(-1) == weight.dim(1), Problem::SizeMismatch,
             "the input {} gives {} features to a layer that takes {}", x.dims, x.dim(-1), weight.dim(1));
  const Shape dims = with_dim(x.dims, -1, weight.dim(0));
  if (op.has_input(2)) {
    op.abandon_if(op.input(2).rank() > 1 || op.input(2).type != weight.type, "a bias of this kind is not modelled");
    op.require_broadcasts_to(op.input(2).dims, dims, "the bias");
  }
  output_contiguous(op, {product_type(op, 0, 1), dims});
}

void einsum(Op& op) {
  Tensor result{op.input(0).type, einsum_shape(op), {}, Source::Sizes, true};
  for (const Tensor* operand : tensors_from(op, 1))
    op.abandon_if(operand->type != result.type, "mixed types are not modelled here");
  op.abandon_if(is_integral(result.type) && result.type != DType::Int64, "the type of the result depends on the sizes");
  op.output(std::move(result));
}

void attention(Op& op) {
  const Tensor& query = op.input_of_least_rank(0, 2, "the query");
  const Tensor& key = op.input_of_least_rank(1, 2, "the key");
  const Tensor& value = op.input_of_least_rank(2, 2, "the value");
  abandon_if_empty(op, joined(joined(query.dims, key.dims), value.dims));
  require_floating(op, query);
  const DType type = same_type(op, same_type(op, query.type, key.type), value.type);
  op.equal(query.dim(-1), key.dim(-1), "queries of width {} meet keys of width {}");
  const Shape scores =
      joined(op.broadcast(part_of(query.dims, 0, -2), part_of(key.dims, 0, -2)), {query.dim(-2), key.dim(-2)});
  if (op.has_input(3)) op.require_broadcasts_to(op.input(3).dims, scores, "the mask");
  op.unsure_if(op.has_input(3) && op.input(3).rank() < 2, "only some kernels take a mask of fewer than two axes");
  op.abandon_if(query.rank() == 4 && key.dim(-2) != value.dim(-2),
                "only some kernels check that keys and values are as many");
  op.output({type, matmul_shape(op, scores, value.dims), {}, Source::Data, true});
}

constexpr auto kLinearRules = std::to_array<ShapeRule>({
    {"aten.bmm", matrix_product},
    {"aten.einsum", einsum},
    {"aten.linear", linear},
    {"aten.matmul", matmul},
    {"aten.mm", matrix_product},
    {"aten.scaled_dot_product_attention", attention},
});

}  // namespace

std::span<const ShapeRule> linear_rules() { return kLinearRules; }

}  // namespace shapeproof::ir::aten
