// Arithmetic and comparisons of two tensors. The values of integers are followed, since they become indices.
#include "elementwise.h"

namespace shapeproof::ir::aten {
namespace {

Tensor operand(Op& op, Name name) { return cast_to(op, op.tensor(name), op.operand_type()); }

template <Binary kOp>
void binary(Op& op) {
  const DType type = op.operand_type();
  if (type != DType::Int64 && (type != DType::Bool || kOp < Binary::Min)) return elementwise(op);
  op.output(combined(op, kOp, operand(op, "self"), operand(op, "other")), Strides::Elementwise);
}

/// `a + alpha * b`, or the difference.
void output_scaled(Op& op, Binary kind, Name a, Name b) {
  const DType type = op.operand_type();
  if (kind == Binary::Subtract && (op.tensor(a).type == DType::Bool || op.tensor(b).type == DType::Bool))
    op.fail(Problem::TypeMismatch, "booleans cannot be subtracted; use ~ or ^");
  if (op.is_given("alpha")) {
    const DType given = op.tensor("alpha").type;
    if (given == DType::Bool ? type != DType::Bool : category_of(given) > std::max(category_of(type), 1))
      op.fail(Problem::TypeMismatch, "alpha is {}, which does not suit a result of type {}", std::string(name_of(given)), std::string(name_of(type)));
  }
  const Strides strides = a == "self" ? Strides::Elementwise : Strides::Plain;
  if (type != DType::Int64) return op.output(type, op.broadcast_operands(), strides);
  const Tensor term = op.is_given("alpha") ? combined(op, Binary::Multiply, operand(op, b), operand(op, "alpha")) : operand(op, b);
  op.output(combined(op, kind, operand(op, a), term), strides);
}

void add(Op& op) { output_scaled(op, Binary::Add, "self", "other"); }
void subtract(Op& op) { output_scaled(op, Binary::Subtract, "self", "other"); }
void subtract_from(Op& op) { output_scaled(op, Binary::Subtract, "other", "self"); }

void not_equal(Op& op) {
  if (op.operand_type() != DType::Int64) return elementwise(op);
  const Tensor is_equal = combined(op, Binary::Equal, operand(op, "self"), operand(op, "other"));
  op.output(combined(op, Binary::Equal, is_equal, integer_scalar(0, DType::Bool)), Strides::Elementwise);
}

void floor_divide(Op& op) {
  op.refuse(op.operand_type(), kBool | kComplex);
  if (op.operand_type() != DType::Int64) return elementwise(op);
  const Tensor a = operand(op, "self");
  const Tensor b = operand(op, "other");
  Tensor result = combined(op, Binary::Divide, a, b);
  // That division truncates, which is the same only above zero.
  const std::optional<Extremes> dividend = extremes_of(op.workspace(), a);
  const std::optional<Extremes> divisor = extremes_of(op.workspace(), b);
  if (!dividend || !divisor || !op.holds(dividend->lo >= 0 && divisor->lo > 0)) result.contents = {};
  op.output(std::move(result), Strides::Elementwise);
}

void divide(Op& op) {
  if (!op.has("rounding_mode")) return op.output(as_float(op.type()), op.broadcast_operands(), Strides::Elementwise);
  const std::string mode = op.text("rounding_mode");
  if (mode != "floor" && mode != "trunc") op.fail(Problem::InvalidArgument, "there is no rounding mode '{}'", mode);
  floor_divide(op);
}

void power(Op& op) {
  const std::optional<Extremes> exponent = extremes_of(op.workspace(), op.tensor("exponent"));
  op.unsure_if(is_integral(op.type()) && exponent ? exponent->lo < 0 : false, "integers may not be raised to this power");
  elementwise(op);
}

template <Binary kOp>
void bitwise(Op& op) {
  if (!is_integral(op.type()))
    op.fail(Problem::TypeMismatch, "it needs booleans or integers, not {}", std::string(name_of(op.type())));
  op.type() == DType::Bool ? binary<kOp>(op) : elementwise(op);
}

constexpr auto kArithmetic = std::to_array<Operator>({
    {"add", add, {Common}},
    {"bitwise_and __and__", bitwise<Binary::And>, {Common}},
    {"bitwise_or __or__", bitwise<Binary::Or>, {Common}},
    {"bitwise_xor __xor__", bitwise<Binary::Xor>, {Common}},
    {"div divide true_divide", divide, {Common}},
    {"eq", binary<Binary::Equal>, {ToBool}},
    {"floor_divide", floor_divide, {Common}},
    {"ge greater_equal", binary<Binary::GreaterOrEqual>, {ToBool, kComplex}},
    {"gt greater", binary<Binary::Greater>, {ToBool, kComplex}},
    {"le less_equal", binary<Binary::LessOrEqual>, {ToBool, kComplex}},
    {"lt less", binary<Binary::Less>, {ToBool, kComplex}},
    {"maximum", binary<Binary::Max>, {Common, kComplex}},
    {"minimum", binary<Binary::Min>, {Common, kComplex}},
    {"mul multiply", binary<Binary::Multiply>, {Common}},
    {"ne not_equal", not_equal, {ToBool}},
    {"pow", power, {Common, kNone, kBool}},
    {"remainder", binary<Binary::Modulo>, {Common, kBool | kComplex}},
    {"rsub", subtract_from, {Common}},
    {"sub subtract", subtract, {Common}},
});

}  // namespace

std::span<const Operator> arithmetic_operators() { return kArithmetic; }

}  // namespace shapeproof::ir::aten
