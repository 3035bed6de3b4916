// Functions of one tensor, element by element.
#include "elementwise.h"

namespace shapeproof::ir::aten {
namespace {

void absolute(Op& op) {
  const Tensor& x = op.self();
  if (op.is_in_place()) op.refuse(x.type, kComplex);
  if (x.type != DType::Int64) return elementwise(op);
  Tensor result = combined(op, Binary::Max, x, combined(op, Binary::Subtract, integer_scalar(0), x));
  if (const std::optional<Extremes> bounds = extremes_of(op.workspace(), x))
    result.contents.bounds = {max(max(bounds->lo, -bounds->hi), 0), max(bounds->hi, -bounds->lo)};
  op.output(std::move(result), Strides::Elementwise);
}

void negate(Op& op) {
  const Tensor& x = op.self();
  if (x.type == DType::Bool) op.fail(Problem::TypeMismatch, "booleans cannot be negated; use ~");
  if (x.type != DType::Int64) return elementwise(op);
  op.output(combined(op, Binary::Subtract, integer_scalar(0), x), Strides::Elementwise);
}

void invert(Op& op) {
  const Tensor& x = op.self();
  if (!is_integral(x.type))
    op.fail(Problem::TypeMismatch, "~ needs booleans or integers, not {}", std::string(name_of(x.type)));
  if (x.type != DType::Bool) return elementwise(op);
  op.output(combined(op, Binary::Equal, x, integer_scalar(0, DType::Bool)), Strides::Elementwise);
}

constexpr auto kFunctions = std::to_array<Operator>({
    {"abs absolute", absolute, {ToReal, kNone, kBool}},
    {"bitwise_not", invert},
    {"ceil", elementwise, {First, kBool | kComplex}},
    {"cos", elementwise, {ToFloat}},
    {"exp", elementwise, {ToFloat}},
    {"floor", elementwise, {First, kBool | kComplex}},
    {"log", elementwise, {ToFloat}},
    {"neg negative", negate},
    {"reciprocal", elementwise, {ToFloat}},
    {"rsqrt", elementwise, {ToFloat}},
    {"sigmoid special_expit", elementwise, {ToFloat}},
    {"sin", elementwise, {ToFloat}},
    {"sqrt", elementwise, {ToFloat}},
    {"tanh", elementwise, {ToFloat}},
});

}  // namespace

std::span<const Operator> functions_operators() { return kFunctions; }

}  // namespace shapeproof::ir::aten
