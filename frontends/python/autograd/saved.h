// What each operator keeps for the backward pass, and which operands get a gradient.
#pragma once

#include <cstdint>
#include <string_view>

namespace shapeproof::python {

enum Kept : uint8_t {
  kNothingKept = 0,
  kOwnTensors = 1,  ///< Such as a mask or indices, which no program can change.
  kFirstOperand = 2,
  kOtherOperands = 4,
  kFactors = 8,  ///< Each operand, if another one needs a gradient.
  kResult = 16,
  kIndices = 32,  ///< Its second result.
};

struct Saving {
  uint8_t surely = kNothingKept;
  uint8_t perhaps = kNothingKept;  ///< It depends on the arguments, or on the kernel.
};

/// By the name of an operator's row. One that is not listed may keep anything.
Saving saving_of(std::string_view op);

enum class Differentiated : uint8_t { None, First, All };

Differentiated operands_differentiated_by(std::string_view op);

/// Whether it gives several views at once, which autograd lets no one write to.
bool gives_several_views(std::string_view op);
/// Whether it gives a view or a copy, by the strides of its operand.
bool may_copy(std::string_view op);

/// False if its result requires a gradient all the same, and a backward pass fails there.
bool has_derivative(std::string_view op);

}  // namespace shapeproof::python
