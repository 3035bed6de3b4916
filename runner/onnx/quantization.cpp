// Quantised operators. Most run their float twin, on the operands without their scales.
#include "layers.h"

namespace shapeproof::runner::onnx {
namespace {

/// Passes a scale or zero point that is one value, or one for each of `count` channels.
void require_per_channel(C call, size_t input, int64_t count) {
  if (!call.has(input) || call[input].dim() > 1) return;
  const int64_t given = call[input].numel();
  require(given == 1 || given == count, "there are ", given, " scales or zero points for ", count, " channels");
}

/// The scale or the zero point of QuantizeLinear or DequantizeLinear, ready to broadcast.
Tensor quantization_parameter(C call, size_t input) {
  if (!call.has(input)) return at::zeros({}, call.options(at::kFloat));
  const Tensor x = call[0];
  const Tensor parameter = call[input].to(at::kFloat);
  const int64_t block = int_of(call, "block_size", 0);
  if (block == 0 && call[1].dim() <= 1 && call[1].numel() == 1) return parameter.reshape({});
  const int64_t axis = axis_in(int_of(call, "axis", 1), x.dim());
  const char* role = input == 1 ? "the scale" : "the zero point";
  if (block == 0) {
    require_shape(call, input, {x.size(axis)}, role);
    return parameter.reshape(with_size(Sizes(x.dim(), 1), axis, x.size(axis)));
  }
  abandon_if_empty(call, x);
  require_shape(call, input, with_size(x.sizes(), axis, ceil_div(x.size(axis), block)), role);
  return parameter.repeat_interleave(block, axis).narrow(axis, 0, x.size(axis));
}

Tensor quantize(C call) {
  const at::ScalarType type = call.has(2) ? call[2].scalar_type() : type_of(call, "output_dtype", at::kByte);
  const Tensor scale = quantization_parameter(call, 1);
  return ((call[0] / scale).round() + quantization_parameter(call, 2)).to(type);
}

Tensor dequantize(C call) {
  const Tensor scale = quantization_parameter(call, 1);
  return ((call[0] - quantization_parameter(call, 2)) * scale).to(type_of(call, "output_dtype", call[1].scalar_type()));
}

Tensors dynamic_quantize(C call) {
  return {call[0].to(at::kByte), at::ones({}, call.options(at::kFloat)), at::zeros({}, call.options(at::kByte))};
}

/// `per_column` are the inputs that hold the second operand's scales and zero points.
Tensor quantized_product(C call, size_t second, std::initializer_list<size_t> per_column) {
  const Tensor b = call[second];
  const Tensor y = matrix_product(call, call[0].to(at::kFloat), b.to(at::kFloat));
  for (const size_t input : per_column) require_per_channel(call, input, b.dim() > 1 ? b.size(-1) : 1);
  return y;
}

Tensor quantized_conv(C call) {
  const Tensor y = convolution(call, 3, 8);
  for (const size_t input : {4U, 5U}) require_per_channel(call, input, y.size(1));
  return y.to(call[7].scalar_type());
}

/// The weights are packed bits; attributes give their shape.
Tensor packed_matmul(C call) {
  const Tensor weights = at::zeros({}, call[0].options()).expand({count_of(call, "K"), count_of(call, "N")});
  const Tensor y = matrix_product(call, call[0], flag_of(call, "transB", true) ? weights : weights.t());
  require_shape(call, 5, {y.size(-1)}, "the bias");
  return y;
}

Tensor real_input(C call, size_t input) { return call[input].to(at::kFloat); }

Tensor quantized_gemm(C call) {
  const Tensor y = gemm(call.with({real_input(call, 0), real_input(call, 3), call.has(6) ? call.value(6) : Value{}}));
  return call.has(8) ? y.to(call[8].scalar_type()) : y;
}

Tensor quantized_concat(C call) {
  Tensors parts;
  for (size_t input = 2; input < call.input_count(); input += 3) parts.push_back(real_input(call, input));
  return concatenated(call, std::move(parts), int_of(call, "axis")).to(call[1].scalar_type());
}

Tensor quantized_softmax(C call) {
  const Tensor x = real_input(call, 0);
  return x.softmax(axis_in(int_of(call, "axis", -1), x.dim())).to(call[0].scalar_type());
}

Tensor quantized_where(C call) {
  const Tensors operands = at::broadcast_tensors({call[0], call[1], call[4]});
  return call.is_meta() ? operands[1] : at::where(operands[0], operands[1], operands[2]);
}

Tensor quantized_pool(C call) {
  abandon_if_empty(call, call[0]);
  const int64_t channels = flag_of(call, "channels_last") ? -1 : 1;
  const Call twin = call.with({of_rank(call, 0, 3).to(at::kFloat).movedim(channels, 1)});
  const Tensor y = call.op().ends_with("GlobalAveragePool") ? global_pool(twin) : pool(twin)[0];
  abandon_if_empty(call, y);
  return y.movedim(1, channels).to(call[0].scalar_type());
}

Tensor quantized_gather(C call) {
  const Tensor table = of_rank(call, 0, 2);
  Tensor rows = gathered(call, int_of(call, "gather_axis", 0)).to(call[2].scalar_type());
  if (table.scalar_type() != at::kByte) return rows;
  // A byte holds several values.
  return rows.unsqueeze(-1).expand(joined(rows.sizes(), {8 / count_of(call, "bits", 4)})).flatten(-2);
}

void add_quantized_twins(Table& table) {
  const std::string prefix = "com.microsoft.QLinear";
  table.add(prefix + "Add", [](C call) { return call[0] + call[3]; });
  for (const char* name : {"AveragePool", "GlobalAveragePool"}) table.add(prefix + name, quantized_pool);
  table.add(prefix + "Concat", quantized_concat);
  table.add(prefix + "LeakyRelu", [](C call) { return at::leaky_relu(real_input(call, 0)).to(call[0].scalar_type()); });
  table.add(prefix + "Mul", [](C call) { return call[0] * call[3]; });
  table.add(prefix + "Sigmoid", [](C call) { return real_input(call, 0).sigmoid().to(call[0].scalar_type()); });
  table.add(prefix + "Softmax", quantized_softmax);
  table.add(prefix + "Where", quantized_where);
  table.add("com.microsoft.GatherBlockQuantized", quantized_gather, Mode::Indexing);
  table.add("com.microsoft.QGemm", quantized_gemm);
}

}  // namespace

void add_quantization(Table& table) {
  add_quantized_twins(table);
  table.add("ConvInteger", [](C call) { return convolution(call, 1, call.input_count()).to(at::kInt); });
  table.add("DynamicQuantizeLinear", dynamic_quantize);
  table.add("MatMulInteger", [](C call) { return quantized_product(call, 1, {3}).to(at::kInt); });
  table.add("QLinearConv", quantized_conv);
  table.add("QLinearMatMul", [](C call) { return quantized_product(call, 3, {4, 5}).to(call[7].scalar_type()); });
  table.add("com.microsoft.DynamicQuantizeMatMul", [](C call) { return quantized_product(call, 1, {2, 3, 4}); });
  table.add("com.microsoft.MatMulIntegerToFloat",
            [](C call) { return quantized_product(call, 1, {3, 5, 6}).to(call[2].scalar_type()); });
  for (const char* name : {"com.microsoft.MatMulBnb4", "com.microsoft.MatMulNBits"}) table.add(name, packed_matmul);
  for (const std::string domain : {"", "com.microsoft."}) {
    table.add(domain + "DequantizeLinear", dequantize);
    table.add(domain + "QuantizeLinear", quantize);
  }
}

}  // namespace shapeproof::runner::onnx
