#include "shapeproof/ir/rules.h"

#include <array>
#include <unordered_map>

#include "aten/families.h"
#include "onnx/families.h"

namespace shapeproof::ir {

std::span<const RuleFamily> rule_families() {
  static const auto families = std::to_array<RuleFamily>({
      {"attention", attention_rules()},
      {"convolution", convolution_rules()},
      {"creation", creation_rules()},
      {"elementwise", elementwise_rules()},
      {"fused attention", fused_attention_rules()},
      {"fused layers", fused_layers_rules()},
      {"indexing", indexing_rules()},
      {"linear", linear_rules()},
      {"normalization", normalization_rules()},
      {"pooling", pooling_rules()},
      {"quantization", quantization_rules()},
      {"recurrent", recurrent_rules()},
      {"reduction", reduction_rules()},
      {"resampling", resampling_rules()},
      {"reshaping", reshaping_rules()},
      {"selection", selection_rules()},
      {"sequence", sequence_rules()},
      {"signal", signal_rules()},
      {"slicing", slicing_rules()},
  });
  return families;
}

std::span<const RuleFamily> aten_rule_families() {
  static const auto families = std::to_array<RuleFamily>({
      {"convolution", aten::convolution_rules()},
      {"creation", aten::creation_rules()},
      {"elementwise", aten::elementwise_rules()},
      {"indexing", aten::indexing_rules()},
      {"layers", aten::layers_rules()},
      {"linear", aten::linear_rules()},
      {"parallel", aten::parallel_rules()},
      {"reduction", aten::reduction_rules()},
      {"reshaping", aten::reshaping_rules()},
      {"signal", aten::signal_rules()},
  });
  return families;
}

const ShapeRule* find_rule(std::string_view name) {
  static const auto index = [] {
    std::unordered_map<std::string_view, const ShapeRule*> by_name;
    for (const auto families : {rule_families(), aten_rule_families()}) {
      for (const RuleFamily& family : families) {
        for (const ShapeRule& rule : family.rules) by_name.emplace(rule.name, &rule);
      }
    }
    return by_name;
  }();
  const auto found = index.find(name);
  return found != index.end() ? found->second : nullptr;
}

}  // namespace shapeproof::ir
