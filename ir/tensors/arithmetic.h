// What elementwise operators do to one element. Each gives nothing where we do not follow the value.
#pragma once

#include "shapeproof/ir/value.h"

namespace shapeproof::ir {

enum class Unary : uint8_t { Negate, Abs, Sign, Relu, Not, Floor, Ceil, Round, Sqrt, Log, Reciprocal };

enum class Binary : uint8_t {
  Add,
  Subtract,
  Multiply,
  Divide,
  Modulo,     // takes the sign of the divisor
  Remainder,  // takes the sign of the dividend
  Power,
  Min,
  Max,
  Equal,  // this and the rest give booleans
  Less,
  LessOrEqual,
  Greater,
  GreaterOrEqual,
  And,
  Or,
  Xor,
};

std::optional<Scalar> compute(Unary op, const Scalar& a);
std::optional<Scalar> compute(Binary op, const Scalar& a, const Scalar& b);
/// Bounds on the result, from bounds on the operands.
std::optional<Extremes> compute(Binary op, const std::optional<Extremes>& a, const std::optional<Extremes>& b);

}  // namespace shapeproof::ir
