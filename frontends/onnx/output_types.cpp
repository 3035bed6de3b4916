#include "output_types.h"

#include <algorithm>
#include <array>

namespace shapeproof::onnx {
namespace {

using ir::DType;

constexpr size_t kNoInput = SIZE_MAX;

/// An element type is that of an attribute, or else of an input, or else a default.
struct TypeRule {
  std::string_view op;
  std::string_view attribute;
  size_t input = kNoInput;
  DType fallback = DType::Unknown;
  bool is_sequence = false;
};

constexpr auto kTypeRules = std::to_array<TypeRule>({
    {"Bernoulli", "dtype", 0},
    {"BitCast", "to"},
    {"BlackmanWindow", "output_datatype", kNoInput, DType::Float32},
    {"Cast", "to"},
    {"ConcatFromSequence", "", 0},
    {"Constant", "value"},
    {"ConstantOfShape", "value", kNoInput, DType::Float32},
    {"DequantizeLinear", "output_dtype", 1},
    {"EyeLike", "dtype", 0},
    {"HammingWindow", "output_datatype", kNoInput, DType::Float32},
    {"HannWindow", "output_datatype", kNoInput, DType::Float32},
    {"LayerNormalization", "stash_type", kNoInput, DType::Float32},
    {"MelWeightMatrix", "output_datatype", kNoInput, DType::Float32},
    {"Multinomial", "dtype", kNoInput, DType::Int32},
    {"QuantizeLinear", "output_dtype", 2, DType::UInt8},
    {"RandomNormal", "dtype", kNoInput, DType::Float32},
    {"RandomNormalLike", "dtype", 0},
    {"RandomUniform", "dtype", kNoInput, DType::Float32},
    {"RandomUniformLike", "dtype", 0},
    {"SequenceAt", "", 0},
    {"SequenceConstruct", "", 0, DType::Unknown, true},
    {"SequenceEmpty", "dtype", kNoInput, DType::Float32, true},
    {"SplitToSequence", "", 0, DType::Unknown, true},
});

std::optional<DType> type_named_by(const ir::Call& call, std::string_view attribute) {
  for (const auto& [name, value] : call.attributes) {
    if (name != attribute) continue;
    if (const auto* literal = std::get_if<ir::Literal>(&value)) return literal->type;
    if (const auto* number = std::get_if<int64_t>(&value); number && *number != 0)
      return ir::dtype_from_number(*number);
  }
  return std::nullopt;
}

}  // namespace

Type open_output_type(const ir::Call& call, InputTypes inputs) {
  if ((call.name == "Optional" || call.name == "OptionalGetElement") && !inputs.empty()) {
    const Type held = inputs[0].value_or(Type{});
    return {held.element, held.is_sequence, call.name == "Optional"};
  }
  const auto* rule = std::ranges::find(kTypeRules, call.name, &TypeRule::op);
  if (rule == kTypeRules.end()) return {};
  const std::optional<Type> input = rule->input < inputs.size() ? inputs[rule->input] : std::nullopt;
  return {type_named_by(call, rule->attribute).value_or(input ? input->element : rule->fallback), rule->is_sequence};
}

}  // namespace shapeproof::onnx
