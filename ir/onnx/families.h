// One function for each file in this folder.
#pragma once

#include "shapeproof/ir/rules.h"

namespace shapeproof::ir {

std::span<const ShapeRule> attention_rules();
std::span<const ShapeRule> convolution_rules();
std::span<const ShapeRule> creation_rules();
std::span<const ShapeRule> elementwise_rules();
std::span<const ShapeRule> fused_attention_rules();
std::span<const ShapeRule> fused_layers_rules();
std::span<const ShapeRule> indexing_rules();
std::span<const ShapeRule> linear_rules();
std::span<const ShapeRule> normalization_rules();
std::span<const ShapeRule> pooling_rules();
std::span<const ShapeRule> quantization_rules();
std::span<const ShapeRule> recurrent_rules();
std::span<const ShapeRule> reduction_rules();
std::span<const ShapeRule> resampling_rules();
std::span<const ShapeRule> reshaping_rules();
std::span<const ShapeRule> selection_rules();
std::span<const ShapeRule> sequence_rules();
std::span<const ShapeRule> signal_rules();
std::span<const ShapeRule> slicing_rules();

}  // namespace shapeproof::ir
