// Products of vectors, matrices and tensors.
#include "families.h"

namespace shapeproof::ir::aten {
namespace {

void output_product(Op& op, const Tensor& a, const Tensor& b, Shape dims) {
  op.abandon_if(op.has("out_dtype"), "only some kernels take an out_dtype");
  // Some kernels return before they look at the types.
  if (a.type != b.type) op.abandon_if_empty(joined(a.dims, b.dims));
  op.unsure_if(a.type == DType::Bool, "few kernels take booleans");
  op.output(op.same_type(a.type, b.type), std::move(dims), Strides::Contiguous);
}

void any_product(Op& op) {
  const Tensor& other = op.tensor("other");
  output_product(op, op.self(), other, matmul_shape(op, op.self().dims, other.dims));
}

void matrix_product(Op& op) {
  const int64_t rank = op.is("bmm") ? 3 : 2;
  const Tensor& a = op.input(0, rank, "the first operand");
  const Tensor& b = op.input(1, rank, "the second operand");
  if (rank == 3) op.equal(a.dim(0), b.dim(0), "the batches differ: {} and {}");
  output_product(op, a, b, matmul_shape(op, a.dims, b.dims));
}

void linear_layer(Op& op) {
  const Tensor& x = op.tensor_of_least_rank("input", 1);
  const Tensor& weight = op.tensor("weight");
  op.abandon_if(weight.rank() != 2, "a weight that is not a matrix is not modelled");
  op.require(x.dim(-1) == weight.dim(1), Problem::SizeMismatch,
             "the input {} gives {} features to a layer that takes {}", x.dims, x.dim(-1), weight.dim(1));
  const Shape dims = with_dim(x.dims, -1, weight.dim(0));
  if (op.has("bias")) {
    const Tensor& bias = op.tensor("bias");
    op.abandon_if(bias.rank() > 1 || bias.type != weight.type, "a bias of this kind is not modelled");
    op.require_broadcasts_to(bias.dims, dims, "the bias");
  }
  output_product(op, x, weight, dims);
}

void einstein_sum(Op& op) {
  std::vector<Shape> shapes;
  for (const Tensor* operand : op.tensors("tensors")) {
    op.abandon_if(operand->type != op.type(), "mixed types are not modelled here");
    shapes.push_back(operand->dims);
  }
  Shape dims = einsum_shape(op, op.text("equation"), shapes);
  op.abandon_if(is_integral(op.type()) && op.type() != DType::Int64, "the type of the result depends on the sizes");
  op.output(op.type(), std::move(dims), Strides::Unknown);
}

constexpr auto kProducts = std::to_array<Operator>({
    {"bmm", matrix_product},
    {"einsum", einstein_sum, {}, View},  // of one operand
    {"linear", linear_layer},
    {"matmul linalg_matmul", any_product},
    {"mm", matrix_product},
});

}  // namespace

std::span<const Operator> products_operators() { return kProducts; }

}  // namespace shapeproof::ir::aten
