// One function for each family in this folder.
#pragma once

#include "shapeproof/ir/rules.h"

namespace shapeproof::ir::aten {

std::span<const ShapeRule> convolution_rules();
std::span<const ShapeRule> creation_rules();
std::span<const ShapeRule> elementwise_rules();
std::span<const ShapeRule> indexing_rules();
std::span<const ShapeRule> layers_rules();
std::span<const ShapeRule> linear_rules();
std::span<const ShapeRule> parallel_rules();
std::span<const ShapeRule> reduction_rules();
std::span<const ShapeRule> reshaping_rules();
std::span<const ShapeRule> signal_rules();

}  // namespace shapeproof::ir::aten
