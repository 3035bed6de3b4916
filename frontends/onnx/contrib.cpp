// The types that ONNX Runtime's own operators take. Releases add inputs, attributes and float types to these operators
// without a new version, so this asks only what stays: which kind of type an input has, and which inputs agree.
#include <algorithm>
#include <map>

#include "schema.h"
#include "shapeproof/frontends/split.h"

namespace shapeproof::onnx {
namespace {

/// A letter for each input and output. Those with one capital have one type.
///   F, G  a float     Q, R  int8 or uint8     f  float32     i  int32     l  int64     u  uint8     .  anything
struct Letters {
  std::string_view ops;
  std::string_view inputs;
  std::string_view outputs;
};

constexpr auto kLetters = std::to_array<Letters>({
    {"Attention", "FFFiFFi", "FF"},
    {"BiasAdd GemmFastGelu NhwcConv", "FFF", "F"},
    {"BiasGelu BiasSplitGelu FastGelu FusedMatMul", "FF", "F"},
    {"DequantizeLinear", ".F", "F"},
    {"DynamicQuantizeLSTM", "fQQfiffffQfQ", "fff"},
    {"DynamicQuantizeMatMul", "fQfQf", "f"},
    {"EmbedLayerNormalization", "iiFFFFFii", "FiF"},
    {"FusedConv", "FFFF", "F"},
    {"GatherBlockQuantized", "..F", "F"},
    {"Gelu QuickGelu", "F", "F"},
    {"GroupNorm", "FGG", "F"},
    {"GroupQueryAttention", "FFF..iiFFlFF", "F"},
    {"MatMulBnb4", "FuF", "F"},
    {"MatMulIntegerToFloat", "QRFFQRF", "F"},
    {"MatMulNBits", "FuF.iF", "F"},
    {"MultiHeadAttention", "FFFFiFFFii", "FFF"},
    {"QAttention", "QRFFFiQRF", "FF"},
    {"QEmbedLayerNormalization", "iiQQQQQifffffQQQQQ", "fi"},
    {"QGemm", "QfQRfRif", ""},
    {"QLinearAdd QLinearMul", "QfQQfQfQ", "Q"},
    {"QLinearAveragePool QLinearGlobalAveragePool QLinearLeakyRelu QLinearSigmoid QLinearSoftmax", "QfQfQ", "Q"},
    {"QLinearConcat", "fQ", "Q"},
    {"QLinearWhere", ".QfQQfQfQ", "Q"},
    {"QuantizeLinear", "FF", ""},
    {"RelativePositionBias", "Fll", "F"},
    {"RotaryEmbedding", "FlFF", "F"},
    {"SkipGroupNorm", "FGGFF", "FF"},
    {"SkipLayerNormalization", "FFFFF", "FffF"},
    {"SkipSimplifiedLayerNormalization", "FFFF", "FffF"},
});

uint64_t mask_for(char letter) {
  using enum ir::DType;
  const auto bits = [](auto... types) { return (... | (uint64_t{1} << static_cast<int>(types))); };
  switch (letter) {
    case 'F':
    case 'G': return bits(Float16, BFloat16, Float32, Float64);
    case 'Q':
    case 'R': return bits(Int8, UInt8);
    case 'f': return bits(Float32);
    case 'i': return bits(Int32);
    case 'l': return bits(Int64);
    case 'u': return bits(UInt8);
    default: return UINT64_MAX;
  }
}

/// With one more, for all that later releases add.
std::vector<Parameter> parameters_for(std::string_view letters) {
  constexpr std::string_view kCapitals = "FGQR";
  std::vector<Parameter> parameters;
  for (const char letter : std::string(letters) + '.') {
    const size_t variable = std::min(kCapitals.find(letter), kCapitals.size());
    Parameter parameter{{}, false, variable < kCapitals.size(), static_cast<uint8_t>(variable), {{mask_for(letter)}}};
    std::ranges::copy(std::to_string(parameters.size()), parameter.name.letters.begin());
    parameters.push_back(parameter);
  }
  return parameters;
}

}  // namespace

std::optional<Typing> contrib_typing(std::string_view op) {
  static const auto table = [] {
    std::map<std::string, std::array<std::vector<Parameter>, 2>, std::less<>> all;
    for (const Letters& row : kLetters) {
      for (const std::string& name : split<std::string>(row.ops, ' '))
        all["com.microsoft." + name] = {parameters_for(row.inputs), parameters_for(row.outputs)};
    }
    return all;
  }();
  const auto found = table.find(op);
  return found != table.end() ? std::optional(Typing{found->second[0], found->second[1]}) : std::nullopt;
}

}  // namespace shapeproof::onnx
