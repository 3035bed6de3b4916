// The table of ONNX's shape rules. PyTorch's is in aten/operators.h.
#pragma once

#include <span>
#include <string_view>

namespace shapeproof::ir {

class Op;

/// Works out an operator's outputs, and states what it requires of its inputs.
struct ShapeRule {
  std::string_view name;
  void (*infer)(Op&);
};

struct RuleFamily {
  std::string_view name;
  std::span<const ShapeRule> rules;
};

std::span<const RuleFamily> rule_families();

/// Null if the operator has no rule.
const ShapeRule* find_rule(std::string_view name);

}  // namespace shapeproof::ir
