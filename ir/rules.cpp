#include "shapeproof/ir/rules.h"

#include <array>
#include <unordered_map>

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

const ShapeRule* find_rule(std::string_view name) {
  static const auto index = [] {
    std::unordered_map<std::string_view, const ShapeRule*> by_name;
    for (const RuleFamily& family : rule_families()) {
      for (const ShapeRule& rule : family.rules) by_name.emplace(rule.name, &rule);
    }
    return by_name;
  }();
  const auto found = index.find(name);
  return found != index.end() ? found->second : nullptr;
}

}  // namespace shapeproof::ir
