#include "kernels.h"

#include <algorithm>
#include <array>

#include "shapeproof/frontends/split.h"

namespace shapeproof::onnx {
namespace {

using enum ir::DType;

struct MissingKernels {
  ir::DType type;
  std::string_view ops;
  int64_t first_opset = 1;
  int64_t last_opset = INT64_MAX;
};

// From opset 18 the runtime expands the activations that it lacks into other operators.
constexpr auto kMissingKernels = std::to_array<MissingKernels>({
    {Float64,
     "Acos Acosh Asin Asinh Atan Atanh AveragePool Col2Im Conv ConvTranspose Cos Cosh Det Erf Gelu GlobalAveragePool "
     "GlobalLpPool GlobalMaxPool Hardmax InstanceNormalization LRN LpPool MaxRoiPool MaxUnpool Mean Multinomial "
     "NonZero "
     "RNN Resize Sinh Tan Upsample"},
    {Float64, "Elu HardSigmoid Selu Softplus Softsign ThresholdedRelu", 1, 17},
    {Float64, "LeakyRelu PRelu", 1, 15},
    {Float64, "Clip", 1, 11},
    {Float64, "GridSample", 1, 19},
    {BFloat16, "Add Conv Div Erf Gemm MatMul Mul Pow ReduceMean ReduceSum Relu Sigmoid Softmax Sqrt Sub Tanh"},
    {Int64, "Col2Im DepthToSpace Erf Gemm GridSample Resize SpaceToDepth Upsample"},
    {Int64, "Relu", 1, 17},
    {Int32, "Col2Im DepthToSpace Erf Gemm GridSample QuantizeLinear SpaceToDepth Trilu Unique"},
    {Int16, "ArgMax ArgMin DepthToSpace Einsum Max Min NonZero Pad Relu Resize SpaceToDepth TopK Trilu Unique Where"},
    {Int8, "DepthToSpace Einsum NonZero SpaceToDepth SplitToSequence TopK Trilu Where"},
    {UInt8, "Einsum GridSample SpaceToDepth SplitToSequence TopK Trilu Unique"},
    {Bool, "DepthToSpace GridSample Resize SpaceToDepth Unique Upsample Where"},
    {Float32, "DeformConv TensorScatter"},
    {Float32, "GlobalLpPool LpNormalization MaxRoiPool Multinomial RandomNormalLike RandomUniformLike RoiAlign", 22},
});

bool has_flag(const ir::Call& call, std::string_view name) {
  return std::ranges::any_of(call.attributes, [&](const auto& attribute) {
    return attribute.first == name && std::holds_alternative<int64_t>(attribute.second) &&
           std::get<int64_t>(attribute.second) != 0;
  });
}

ir::DType element_of(InputTypes inputs, size_t index) {
  return index < inputs.size() ? inputs[index].value_or(Type{}).element : Unknown;
}

}  // namespace

bool has_ill_typed_expansion(const ir::Call& call, InputTypes inputs) {
  const std::string_view op = call.name;
  const ir::DType first = element_of(inputs, 0);
  if (first == Unknown) return false;
  if (op == "Attention") return element_of(inputs, 2) != Unknown && element_of(inputs, 2) != first;
  if (op == "CenterCropPad") return element_of(inputs, 1) == Int32;
  if (op == "MeanVarianceNormalization") return first != Float32;
  return first == BFloat16 && (op == "Clip" || op == "SoftmaxCrossEntropyLoss");
}

std::string missing_kernel(const ir::Call& call, InputTypes inputs) {
  // A Where's kernel goes by its values, not its condition.
  const ir::DType type = element_of(inputs, call.name == "Where" ? 1 : 0);
  if (has_flag(call, "layout")) return call.name + " with the batch first";
  if (has_flag(call, "inverse") && has_flag(call, "onesided")) return "the inverse of a one-sided DFT";
  const bool is_missing = std::ranges::any_of(kMissingKernels, [&](const MissingKernels& row) {
    // The search spares most nodes the split.
    return row.type == type && call.version >= row.first_opset && call.version <= row.last_opset &&
           row.ops.find(call.name) != std::string_view::npos && std::ranges::count(split(row.ops, ' '), call.name) > 0;
  });
  return is_missing ? call.name + " for " + std::string(ir::name_of(type)) : "";
}

}  // namespace shapeproof::onnx
