#include <algorithm>

#include "../trust.h"
#include "shared.h"

namespace shapeproof::ir {

void same_shape(Op& op) { op.output(op.input(0).type, op.input(0).dims); }

namespace {

void identity(Op& op) { op.output_as_is(op.value(0)); }

void predicate(Op& op) { op.output(DType::Bool, op.input(0).dims); }

template <Unary kOp>
void unary(Op& op) {
  const Tensor& x = op.input(0);
  Tensor result = mapped(op, x, x.type, [](const Scalar& element) { return compute(kOp, element); });
  if (const auto bounds = has_values(result) ? std::nullopt : extremes_of(op.workspace(), x)) {
    if (kOp == Unary::Negate) result.contents.bounds = {-bounds->hi, -bounds->lo, bounds->attained};
    if (kOp == Unary::Abs) result.contents.bounds = {0, max(bounds->hi, -bounds->lo)};
  }
  op.output(std::move(result));
}

/// A model that predicts a length clips it from below before it makes an integer of it.
std::optional<Extremes> bounds_of_clipped(Op& op) {
  const Program& program = op.builder().program();
  const Operation& clip = program.operations[program.values[op.input_id(0)].producer];
  const bool has_only_floor = clip.call->name == "Clip" && clip.inputs.size() >= 2 && clip.inputs[1] != kAbsent &&
                              (clip.inputs.size() == 2 || clip.inputs[2] == kAbsent);
  if (!has_only_floor) return std::nullopt;
  const std::optional<Scalar> limit =
      uniform_value(op.workspace(), std::get<Tensor>(program.values[clip.inputs[1]].value));
  const std::optional<int64_t> least = limit ? std::get<Real>(*limit).to_integer().known() : std::nullopt;
  if (!least || *least < 1 || *least >= kExactInFloat) return std::nullopt;
  state_assumption(op.builder(), "the values of '" + clip.call->site.node + "' are numbers under 2^24");
  return Extremes{*least, kExactInFloat};
}

void cast(Op& op) {
  const Tensor& x = op.input(0);
  Tensor result = cast_to(op, x, dtype_from_number(op.int_attribute("to")));
  if (precision_of(x.type) && x.source == Source::Data && result.type == DType::Int64 && !has_values(result))
    result.contents.bounds = bounds_of_clipped(op);
  op.output_as_is(std::move(result));
}

void cast_like(Op& op) { op.output_as_is(cast_to(op, op.input(0), op.input(1).type)); }

void bit_cast(Op& op) { op.output(dtype_from_number(op.int_attribute("to")), op.input(0).dims); }

template <Binary kOp>
void binary(Op& op) {
  op.output(combined(op, kOp, op.input(0), op.input(1)));
}

template <Binary kOp>
void variadic(Op& op) {
  Tensor result = op.input(0);
  for (size_t i = 1; i < op.input_count(); ++i) result = combined(op, kOp, result, op.input(i));
  op.output(std::move(result));
}

void modulo(Op& op) {
  if (!op.flag("fmod") && (precision_of(op.input(0).type) || op.input(0).type == DType::Float16))
    op.fail(Problem::InvalidArgument, "floats need the attribute fmod=1");
  op.output(combined(op, op.flag("fmod") ? Binary::Remainder : Binary::Modulo, op.input(0), op.input(1)));
}

/// Broadcasts any number of inputs, without following their values.
void broadcasting(Op& op) {
  Tensor result{op.input(0).type, op.input(0).dims};
  for (size_t i = 1; i < op.input_count(); ++i) {
    result = {op.common_type(result.type, op.input(i).type), op.broadcast(result.dims, op.input(i).dims)};
  }
  op.output(std::move(result));
}

void prelu(Op& op) {
  const Shape& x = op.input(0).dims;
  const Shape dims = op.broadcast(x, op.input(1).dims);
  Cond grows = dims.size() != x.size();
  for (size_t axis = 0; axis < x.size() && dims.size() == x.size(); ++axis) grows = grows || dims[axis] != x[axis];
  op.tolerate(grows, "the slope {} widens the input {}", op.input(1).dims, x);
  op.output(op.input(0).type, dims);
}

void where(Op& op) {
  const Tensor& condition = op.input(0);
  const Tensor& a = op.input(1);
  const Tensor& b = op.input(2);
  Tensor result{op.common_type(a.type, b.type), op.broadcast(op.broadcast(condition.dims, a.dims), b.dims)};
  result.source = std::max(mixed_source(op, condition, a, true), mixed_source(op, condition, b, true));
  Workspace& workspace = op.workspace();
  const bool is_one_float = precision_of(result.type) && element_count(condition.dims, 1) &&
                            !a.contents.elements.empty() && !b.contents.elements.empty();
  if (condition.type == DType::Bool && has_values(condition)) {
    result.contents = tabulate(workspace, result.dims, [&](const Coordinates& at) -> std::optional<Scalar> {
      const std::optional<Scalar> flag = broadcast_element(workspace, condition, result.dims, at);
      if (!flag) return std::nullopt;
      const Cond chosen = std::get<Expr>(*flag) != 0;
      // There is no choice between floats, but one scale that the sizes pick is worth a case of its own.
      const bool splits = is_one_float && is_over_dims(chosen);
      if (splits || !chosen.node())
        return broadcast_element(workspace, op.builder().branch(chosen) ? a : b, result.dims, at);
      if (!integer_range(result.type)) return std::nullopt;
      const std::optional<Scalar> x = broadcast_element(workspace, a, result.dims, at);
      const std::optional<Scalar> y = broadcast_element(workspace, b, result.dims, at);
      if (!x || !y) return std::nullopt;
      if (chosen.involves(Role::Index)) return select(chosen, std::get<Expr>(*x), std::get<Expr>(*y));
      return op.choose(chosen, std::get<Expr>(*x), std::get<Expr>(*y));
    });
  }
  if (!has_values(result)) {
    const std::optional<Extremes> x = extremes_of(workspace, a);
    const std::optional<Extremes> y = extremes_of(workspace, b);
    if (x && y) result.contents.bounds = union_extremes(*x, *y);
  }
  op.output(std::move(result));
}

void clip(Op& op) {
  Tensor result = op.input(0);
  if (op.has_attribute("min") || op.has_attribute("max")) result.contents = {};
  for (const size_t index : {1U, 2U}) {
    if (!op.has_input(index)) continue;
    const Tensor& limit = op.input(index);
    op.require(limit.rank() <= 1 && limit.size() == 1, Problem::InvalidArgument,
               "a limit must be one number, but has shape {}", limit.dims);
    result = combined(op, index == 1 ? Binary::Max : Binary::Min, result, reshaped(op, limit, {}));
  }
  op.output(std::move(result));
}

void dropout(Op& op) {
  for (const size_t index : {1, 2})
    op.unsure_if(op.has_input(index) && op.input(index).rank() > 0, "ONNX Runtime may insist on scalars here");
  op.output({op.input(0).type, op.input(0).dims, {}, Source::Data});
  op.output({op.version() >= 10 ? DType::Bool : op.input(0).type, op.input(0).dims, {}, Source::Data});
}

constexpr auto kElementwiseRules = std::to_array<ShapeRule>({
    {"Abs", unary<Unary::Abs>},
    {"Acos", same_shape},
    {"Acosh", same_shape},
    {"Add", binary<Binary::Add>},
    {"And", binary<Binary::And>},
    {"Asin", same_shape},
    {"Asinh", same_shape},
    {"Atan", same_shape},
    {"Atanh", same_shape},
    {"BitCast", bit_cast},
    {"BitShift", broadcasting},
    {"BitwiseAnd", broadcasting},
    {"BitwiseNot", same_shape},
    {"BitwiseOr", broadcasting},
    {"BitwiseXor", broadcasting},
    {"Cast", cast},
    {"CastLike", cast_like},
    {"Ceil", unary<Unary::Ceil>},
    {"Celu", same_shape},
    {"Clip", clip},
    {"Cos", same_shape},
    {"Cosh", same_shape},
    {"Div", binary<Binary::Divide>},
    {"Dropout", dropout},
    {"Elu", same_shape},
    {"Equal", binary<Binary::Equal>},
    {"Erf", same_shape},
    {"Exp", same_shape},
    {"Floor", unary<Unary::Floor>},
    {"Gelu", same_shape},
    {"Greater", binary<Binary::Greater>},
    {"GreaterOrEqual", binary<Binary::GreaterOrEqual>},
    {"HardSigmoid", same_shape},
    {"HardSwish", same_shape},
    {"Identity", identity},
    {"IsInf", predicate},
    {"IsNaN", predicate},
    {"LeakyRelu", same_shape},
    {"Less", binary<Binary::Less>},
    {"LessOrEqual", binary<Binary::LessOrEqual>},
    {"Log", unary<Unary::Log>},
    {"Max", variadic<Binary::Max>},
    {"Mean", broadcasting},
    {"Min", variadic<Binary::Min>},
    {"Mish", same_shape},
    {"Mod", modulo},
    {"Mul", binary<Binary::Multiply>},
    {"Neg", unary<Unary::Negate>},
    {"Not", unary<Unary::Not>},
    {"Or", binary<Binary::Or>},
    {"PRelu", prelu},
    {"Pow", binary<Binary::Power>},
    {"Reciprocal", unary<Unary::Reciprocal>},
    {"RegexFullMatch", predicate},
    {"Relu", unary<Unary::Relu>},
    {"Round", unary<Unary::Round>},
    {"Selu", same_shape},
    {"Shrink", same_shape},
    {"Sigmoid", same_shape},
    {"Sign", unary<Unary::Sign>},
    {"Sin", same_shape},
    {"Sinh", same_shape},
    {"Softplus", same_shape},
    {"Softsign", same_shape},
    {"Sqrt", unary<Unary::Sqrt>},
    {"StringConcat", broadcasting},
    {"Sub", binary<Binary::Subtract>},
    {"Sum", variadic<Binary::Add>},
    {"Swish", same_shape},
    {"Tan", same_shape},
    {"Tanh", same_shape},
    {"ThresholdedRelu", same_shape},
    {"Where", where},
    {"Xor", binary<Binary::Xor>},
});

}  // namespace

std::span<const ShapeRule> elementwise_rules() { return kElementwiseRules; }

}  // namespace shapeproof::ir
