// Matrix products.
#include <algorithm>

#include "shared.h"

namespace shapeproof::ir {

Shape gemm_shape(Op& op, size_t a, size_t b, size_t c) {
  Shape left = op.input(a).dims;
  if (left.size() == 1) {
    op.tolerate(true, "the first operand has shape {}, and the standard asks for a matrix", left);
    op.unsure_if(op.builder().program().path.is_true(),
                 "ONNX Runtime refuses a vector here if it can see the rank at load time");
    left.insert(left.begin(), 1);
  } else {
    op.input(a, 2, "the first operand");
  }
  Shape right = op.input(b, 2, "the second operand").dims;
  if (op.flag("transA")) std::swap(left[0], left[1]);
  if (op.flag("transB")) std::swap(right[0], right[1]);
  Shape dims = matmul_shape(op, left, right);
  if (op.has_input(c)) op.require_broadcasts_to(op.input(c).dims, dims, "the bias");
  return dims;
}

namespace {

void matmul(Op& op) {
  op.output(op.common_type(op.input(0).type, op.input(1).type), matmul_shape(op, op.input(0).dims, op.input(1).dims));
}

void gemm(Op& op) { op.output(op.common_type(op.input(0).type, op.input(1).type), gemm_shape(op, 0, 1, 2)); }

void determinant(Op& op) {
  const Tensor& x = op.input_of_least_rank(0, 2, "the input");
  op.equal(x.dim(-2), x.dim(-1), "the matrix is {} by {}, and must be square");
  op.output(x.type, part_of(x.dims, 0, -2));
}

void einsum(Op& op) {
  std::vector<Shape> operands;
  operands.reserve(op.input_count());
  for (size_t i = 0; i < op.input_count(); ++i) operands.push_back(op.input(i).dims);
  op.output(op.input(0).type, einsum_shape(op, op.text_attribute("equation"), operands));
}

constexpr auto kLinearRules = std::to_array<ShapeRule>({
    {"Det", determinant},
    {"Einsum", einsum},
    {"Gemm", gemm},
    {"MatMul", matmul},
    {"com.microsoft.FusedGemm", gemm},
});

}  // namespace

std::span<const ShapeRule> linear_rules() { return kLinearRules; }

}  // namespace shapeproof::ir
