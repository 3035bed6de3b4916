// Quantised operators. Most have the shape rule of their float twin, with the operands at other positions.
#include "shared.h"

namespace shapeproof::ir {
namespace {

/// A scale or zero point: one value, or one for each of `count` channels.
void check_per_channel(Op& op, size_t index, Expr count) {
  if (!op.has_input(index)) return;
  const Tensor& scale = op.input(index);
  op.require(scale.size() == 1 || scale.size() == count, Problem::SizeMismatch,
             "there are {} scales or zero points for {} channels", scale.size(), count);
}

void check_scale(Op& op) {
  const Tensor& x = op.input(0);
  const Tensor& scale = op.input(1);
  if (scale.rank() <= 1 && op.int_attribute("block_size", 0) == 0 && op.builder().branch(scale.size() == 1))
    return check_per_channel(op, 2, 1);
  const int64_t axis = op.axis(op.int_attribute("axis", 1), x.rank());
  const bool is_blocked = op.int_attribute("block_size", 0) != 0;
  const Shape dims =
      is_blocked ? with_dim(x.dims, axis, ceil_div(x.dim(axis), op.count_attribute("block_size"))) : Shape{x.dim(axis)};
  if (is_blocked) op.abandon_if_empty(x.dims);
  op.expect_shape(1, dims, "the scale");
  op.expect_shape(2, dims, "the zero point");
}

void quantize(Op& op) {
  check_scale(op);
  op.output(op.has_input(2) ? op.input(2).type : op.type_attribute("output_dtype", DType::UInt8), op.input(0).dims);
}

void dequantize(Op& op) {
  check_scale(op);
  op.output(op.type_attribute("output_dtype", op.input(1).type), op.input(0).dims);
}

void dynamic_quantize(Op& op) {
  op.output(DType::UInt8, op.input(0).dims);
  op.output(DType::Float32, {});
  op.output(DType::UInt8, {});
}

/// `per_column` are the inputs that hold the second operand's scales and zero points.
Shape quantized_product(Op& op, size_t second, std::initializer_list<size_t> per_column) {
  const Shape& b = op.input(second).dims;
  Shape dims = matmul_shape(op, op.input(0).dims, b);
  for (const size_t index : per_column) {
    if (op.has_input(index) && op.input(index).rank() <= 1) check_per_channel(op, index, b.size() > 1 ? b.back() : 1);
  }
  return dims;
}

void matmul_integer(Op& op) { op.output(DType::Int32, quantized_product(op, 1, {3})); }

void qlinear_matmul(Op& op) { op.output(op.input(7).type, quantized_product(op, 3, {4, 5})); }

void dynamic_quantize_matmul(Op& op) { op.output(DType::Float32, quantized_product(op, 1, {2, 3, 4})); }

void matmul_integer_to_float(Op& op) { op.output(op.input(2).type, quantized_product(op, 1, {3, 5, 6})); }

void qgemm(Op& op) { op.output(op.has_input(8) ? op.input(8).type : DType::Float32, gemm_shape(op, 0, 3, 6)); }

/// The weights are packed bits; attributes give their shape.
void packed_matmul(Op& op) {
  Shape weights{op.count_attribute("K"), op.count_attribute("N")};
  if (!op.flag("transB", true)) std::swap(weights[0], weights[1]);
  if (op.has_input(5)) op.expect_shape(5, {weights[1]}, "the bias");
  op.output(op.input(0).type, matmul_shape(op, op.input(0).dims, weights));
}

void gather_block_quantized(Op& op) {
  op.input_of_least_rank(0, 2, "the table");
  Shape dims = gathered_along(op, op.int_attribute("gather_axis", 0)).dims;
  // A byte holds several values, which widens the last axis.
  if (op.input(0).type == DType::UInt8) dims.back() = dims.back() * (8 / op.count_attribute("bits", 4));
  op.output(op.input(2).type, std::move(dims));
}

void conv_integer(Op& op) {
  op.output(DType::Int32, convolution_shape(op, op.input(0).dims, op.input(1).dims, op.input_count()));
}

void qlinear_conv(Op& op) {
  Shape dims = convolution_shape(op, op.input(0).dims, op.input(3).dims, 8);
  check_per_channel(op, 4, dims[1]);
  check_per_channel(op, 5, dims[1]);
  op.output(op.input(7).type, std::move(dims));
}

void qlinear_binary(Op& op) { op.output(op.input(0).type, op.broadcast(op.input(0).dims, op.input(3).dims)); }

void qlinear_where(Op& op) {
  op.output(op.input(1).type, op.broadcast(op.broadcast(op.input(0).dims, op.input(1).dims), op.input(4).dims));
}

void qlinear_concat(Op& op) {
  std::vector<const Tensor*> parts{&op.input(2)};
  for (size_t index = 5; index < op.input_count(); index += 3) parts.push_back(&op.input(index));
  op.output(op.input(1).type, concatenated(op, parts, op.int_attribute("axis")).dims);
}

void qlinear_softmax(Op& op) {
  op.axis(op.int_attribute("axis", -1), op.input(0).rank());
  same_shape(op);
}

template <Shape (*kPool)(Op&, const Shape&)>
void qlinear_pool(Op& op) {
  const Tensor& x = op.input(0);
  op.abandon_if_empty(x.dims);
  Shape dims = op.flag("channels_last") ? channels_last(kPool(op, channels_first(x.dims))) : kPool(op, x.dims);
  op.abandon_if_empty(dims);
  op.output(x.type, std::move(dims));
}

constexpr auto kQuantizationRules = std::to_array<ShapeRule>({
    {"ConvInteger", conv_integer},
    {"DequantizeLinear", dequantize},
    {"DynamicQuantizeLinear", dynamic_quantize},
    {"MatMulInteger", matmul_integer},
    {"QLinearConv", qlinear_conv},
    {"QLinearMatMul", qlinear_matmul},
    {"QuantizeLinear", quantize},
    {"com.microsoft.DequantizeLinear", dequantize},
    {"com.microsoft.DynamicQuantizeMatMul", dynamic_quantize_matmul},
    {"com.microsoft.GatherBlockQuantized", gather_block_quantized},
    {"com.microsoft.MatMulBnb4", packed_matmul},
    {"com.microsoft.MatMulIntegerToFloat", matmul_integer_to_float},
    {"com.microsoft.MatMulNBits", packed_matmul},
    {"com.microsoft.QGemm", qgemm},
    {"com.microsoft.QLinearAdd", qlinear_binary},
    {"com.microsoft.QLinearAveragePool", qlinear_pool<pooled_shape>},
    {"com.microsoft.QLinearConcat", qlinear_concat},
    {"com.microsoft.QLinearGlobalAveragePool", qlinear_pool<globally_pooled_shape>},
    {"com.microsoft.QLinearLeakyRelu", same_shape},
    {"com.microsoft.QLinearMul", qlinear_binary},
    {"com.microsoft.QLinearSigmoid", same_shape},
    {"com.microsoft.QLinearSoftmax", qlinear_softmax},
    {"com.microsoft.QLinearWhere", qlinear_where},
    {"com.microsoft.QuantizeLinear", quantize},
});

}  // namespace

std::span<const ShapeRule> quantization_rules() { return kQuantizationRules; }

}  // namespace shapeproof::ir
