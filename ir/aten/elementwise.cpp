// Operators that work element by element. The values of integers are followed, since they become indices.
#include "arguments.h"
#include "overlap.h"
#include "ranges.h"

namespace shapeproof::ir::aten {
namespace {

DType as_float(DType type) { return is_integral(type) ? DType::Float32 : type; }

void floating(Op& op) { op.output(as_float(op.input(0).type), op.input(0).dims); }

void refuse_complex(Op& op, DType type) {
  if (is_complex(type)) op.fail(Problem::TypeMismatch, "it takes no complex numbers");
}

void real_floating(Op& op) {
  refuse_complex(op, op.input(0).type);
  floating(op);
}

void real_part(Op& op) { op.output(as_real(op.input(0).type), op.input(0).dims); }

void phase(Op& op) { op.output(as_real(as_float(op.input(0).type)), op.input(0).dims); }

void predicate(Op& op) { op.output(DType::Bool, op.input(0).dims); }

void activation(Op& op) {
  require_floating(op, op.input(0));
  op.unsure_if(is_complex(op.input(0).type), "few kernels take complex numbers");
  same_shape(op);
}

void draw_bernoulli(Op& op) {
  const Tensor& x = op.input(0);
  op.abandon_if(!is_floating(x.type), "only probabilities that are floats are modelled");
  require_weights(op, 0, 1, "a probability");
  op.output_as_is(Tensor{x.type, x.dims, {}, Source::Data});
}

void signed_same_shape(Op& op) {
  op.unsure_if(op.input(0).type == DType::Bool, "few kernels take booleans");
  op.output(as_real(op.input(0).type), op.input(0).dims);
}

void ordered_same_shape(Op& op) {
  op.unsure_if(is_complex(op.input(0).type), "few kernels take complex numbers");
  signed_same_shape(op);
}

void real_same_shape(Op& op) {
  refuse_complex(op, op.input(0).type);
  same_shape(op);
}

void absolute(Op& op) {
  const Tensor& x = op.input(0);
  if (x.type != DType::Int64) return signed_same_shape(op);
  Tensor result = combined(op, Binary::Max, x, combined(op, Binary::Subtract, integer_scalar(0), x));
  if (const std::optional<Extremes> bounds = extremes_of(op.workspace(), x))
    result.contents.bounds = {max(max(bounds->lo, -bounds->hi), 0), max(bounds->hi, -bounds->lo)};
  op.output(std::move(result));
}

void negate(Op& op) {
  const Tensor& x = op.input(0);
  if (x.type == DType::Bool) op.fail(Problem::TypeMismatch, "booleans cannot be negated; use ~");
  if (x.type != DType::Int64) return same_shape(op);
  op.output(combined(op, Binary::Subtract, integer_scalar(0), x));
}

void invert(Op& op) {
  const Tensor& x = op.input(0);
  if (!is_integral(x.type))
    op.fail(Problem::TypeMismatch, "~ needs booleans or integers, not {}", std::string(name_of(x.type)));
  if (x.type != DType::Bool) return same_shape(op);
  op.output(combined(op, Binary::Equal, x, integer_scalar(0, DType::Bool)));
}

/// An operator whose name ends in `_` writes its result into its first input.
void output_result(Op& op, Tensor result) {
  const Tensor& target = op.input(0);
  if (!op.name().ends_with('_')) return op.output(std::move(result));
  op.require_broadcasts_to(result.dims, target.dims, "what is written in place");
  const bool is_lossy = (is_integral(target.type) && !is_integral(result.type)) ||
                        (target.type == DType::Bool && result.type != DType::Bool) ||
                        (is_complex(result.type) && !is_complex(target.type));
  if (is_lossy) {
    op.fail(Problem::TypeMismatch, "a result of type {} cannot be written into {}", std::string(name_of(result.type)),
            std::string(name_of(target.type)));
  }
  for (size_t input = 1; input < (op.name() == "aten.masked_fill_" ? 2 : op.input_count()); ++input) {
    if (op.has_input(input)) require_no_overlap(op, input);
  }
  result = cast_to(op, result, target.type);
  if (!is_same(result.dims, target.dims)) result = {target.type, target.dims};
  op.output(std::move(result));
}

Tensor broadcast_to_type(Op& op, DType type) { return {type, op.broadcast(op.input(0).dims, op.input(1).dims)}; }

template <Binary kOp>
void binary(Op& op) {
  const DType type = promoted_type(op, {0, 1});
  const bool has_bool = op.input(0).type == DType::Bool || op.input(1).type == DType::Bool;
  if (kOp == Binary::Subtract && has_bool) op.fail(Problem::TypeMismatch, "booleans cannot be subtracted; use ~ or ^");
  op.unsure_if(kOp > Binary::Multiply && kOp != Binary::Equal &&
                   (is_complex(type) || (type == DType::Bool && kOp < Binary::Min)),
               "few kernels take this type");
  const bool is_followed = type == DType::Int64 || (type == DType::Bool && kOp >= Binary::Min);
  if (!is_followed) return output_result(op, broadcast_to_type(op, kOp >= Binary::Equal ? DType::Bool : type));
  output_result(op, combined(op, kOp, cast_to(op, op.input(0), type), cast_to(op, op.input(1), type)));
}

void not_equal(Op& op) {
  if (promoted_type(op, {0, 1}) != DType::Int64) return op.output(broadcast_to_type(op, DType::Bool));
  const Tensor is_equal =
      combined(op, Binary::Equal, cast_to(op, op.input(0), DType::Int64), cast_to(op, op.input(1), DType::Int64));
  op.output(combined(op, Binary::Equal, is_equal, integer_scalar(0, DType::Bool)));
}

void floor_divide(Op& op) {
  const DType type = promoted_type(op, {0, 1});
  op.unsure_if(type == DType::Bool || is_complex(type), "few kernels take this type");
  if (type != DType::Int64) return output_result(op, broadcast_to_type(op, type));
  const Tensor a = cast_to(op, op.input(0), type);
  const Tensor b = cast_to(op, op.input(1), type);
  Tensor result = combined(op, Binary::Divide, a, b);
  // That division truncates, which is the same only above zero.
  const std::optional<Extremes> dividend = extremes_of(op.workspace(), a);
  const std::optional<Extremes> divisor = extremes_of(op.workspace(), b);
  if (!dividend || !divisor || !op.holds(dividend->lo >= 0 && divisor->lo > 0)) result.contents = {};
  output_result(op, std::move(result));
}

void true_divide(Op& op) { output_result(op, broadcast_to_type(op, as_float(promoted_type(op, {0, 1})))); }

void angle_of_pair(Op& op) {
  refuse_complex(op, promoted_type(op, {0, 1}));
  true_divide(op);
}

void power(Op& op) {
  const DType type = promoted_type(op, {0, 1});
  const std::optional<Extremes> exponent = extremes_of(op.workspace(), op.input(1));
  op.unsure_if(type == DType::Bool || (is_integral(type) && exponent ? exponent->lo < 0 : false),
               "integers may not be raised to this power");
  output_result(op, broadcast_to_type(op, type));
}

template <Binary kOp>
void bitwise(Op& op) {
  const DType type = promoted_type(op, {0, 1});
  if (!is_integral(type))
    op.fail(Problem::TypeMismatch, "it needs booleans or integers, not {}", std::string(name_of(type)));
  output_result(op, type == DType::Bool ? combined(op, kOp, op.input(0), op.input(1)) : broadcast_to_type(op, type));
}

void logical(Op& op) { op.output(broadcast_to_type(op, DType::Bool)); }

void complex_pair(Op& op) {
  require_floating(op, op.input(0));
  const DType type = op.common_type(op.input(0).type, op.input(1).type);
  op.abandon_if(!precision_of(type), "only parts of 32 or 64 bits are modelled");
  op.output(broadcast_to_type(op, type == DType::Float64 ? DType::Complex128 : DType::Complex64));
}

void require_mask(Op& op, const Tensor& mask) {
  op.unsure_if(mask.type == DType::UInt8, "only some operators still take a mask of bytes");
  if (mask.type != DType::Bool && mask.type != DType::UInt8)
    op.fail(Problem::TypeMismatch, "the mask must be bool, but is {}", std::string(name_of(mask.type)));
}

/// Picks from two inputs by a mask.
Tensor blended(Op& op, const Tensor& mask, const Tensor& a, const Tensor& b, DType type) {
  require_mask(op, mask);
  Tensor result{type, op.broadcast(op.broadcast(mask.dims, a.dims), b.dims)};
  const std::optional<Extremes> x = extremes_of(op.workspace(), a);
  const std::optional<Extremes> y = extremes_of(op.workspace(), b);
  if (x && y && (type == DType::Int64 || type == DType::Int32)) result.contents.bounds = union_extremes(*x, *y);
  if (result.contents.bounds) result.contents.bounds->attained = false;
  return result;
}

void where(Op& op) { op.output(blended(op, op.input(0), op.input(1), op.input(2), promoted_type(op, {1, 2}))); }

void masked_fill(Op& op) {
  const Tensor& value = op.input(2, 0, "the value");
  op.unsure_if(is_integral(op.input(0).type) && !is_integral(value.type), "a float may not fit into integers");
  output_result(op, blended(op, op.input(1), op.input(0), value, op.input(0).type));
}

void clamp_between(Op& op) {
  const DType type = promoted_type(op, {0, 1, 2});
  op.unsure_if(type == DType::Bool || is_complex(type), "few kernels take this type");
  if (!op.has_input(1) && !op.has_input(2)) op.fail(Problem::InvalidArgument, "it needs a min or a max");
  Tensor result = type == DType::Int64 ? cast_to(op, op.input(0), type) : Tensor{type, op.input(0).dims};
  for (const size_t input : {1U, 2U}) {
    if (!op.has_input(input)) continue;
    result = combined(op, input == 1 ? Binary::Max : Binary::Min, result, cast_to(op, op.input(input), type));
  }
  output_result(op, std::move(result));
}

void copy_into(Op& op) {
  const Tensor& target = op.input(0);
  op.require_broadcasts_to(op.input(1).dims, target.dims, "the value");
  require_no_overlap(op, 1);
  Tensor result{target.type, target.dims, {}, op.input(1).source, target.may_be_strided};
  if (target.type == DType::Int64) result.contents.bounds = extremes_of(op.workspace(), op.input(1));
  op.output_as_is(std::move(result));
}

void triangle(Op& op) {
  op.input_of_least_rank(0, 2, "the input");
  op.integer(1, "the diagonal");
  same_shape(op);
}

constexpr auto kElementwiseRules = std::to_array<ShapeRule>({
    {"aten.abs", absolute},
    {"aten.acos", floating},
    {"aten.acosh", floating},
    {"aten.add", binary<Binary::Add>},
    {"aten.add_", binary<Binary::Add>},
    {"aten.angle", phase},
    {"aten.asin", floating},
    {"aten.asinh", floating},
    {"aten.atan", floating},
    {"aten.atan2", angle_of_pair},
    {"aten.atanh", floating},
    {"aten.bernoulli", draw_bernoulli},
    {"aten.bitwise_and", bitwise<Binary::And>},
    {"aten.bitwise_and_", bitwise<Binary::And>},
    {"aten.bitwise_not", invert},
    {"aten.bitwise_or", bitwise<Binary::Or>},
    {"aten.bitwise_or_", bitwise<Binary::Or>},
    {"aten.bitwise_xor", bitwise<Binary::Xor>},
    {"aten.bitwise_xor_", bitwise<Binary::Xor>},
    {"aten.ceil", ordered_same_shape},
    {"aten.celu", activation},
    {"aten.clamp", clamp_between},
    {"aten.clamp_", clamp_between},
    {"aten.complex", complex_pair},
    {"aten.copy_", copy_into},
    {"aten.cos", floating},
    {"aten.cosh", floating},
    {"aten.div", true_divide},
    {"aten.div_", true_divide},
    {"aten.elu", activation},
    {"aten.eq", binary<Binary::Equal>},
    {"aten.erf", real_floating},
    {"aten.erfc", real_floating},
    {"aten.erfinv", real_floating},
    {"aten.exp", floating},
    {"aten.exp2", floating},
    {"aten.expm1", floating},
    {"aten.floor", ordered_same_shape},
    {"aten.floor_divide", floor_divide},
    {"aten.floor_divide_", floor_divide},
    {"aten.ge", binary<Binary::GreaterOrEqual>},
    {"aten.gelu", activation},
    {"aten.gt", binary<Binary::Greater>},
    {"aten.hardsigmoid", activation},
    {"aten.hardswish", activation},
    {"aten.hardtanh", ordered_same_shape},
    {"aten.isfinite", predicate},
    {"aten.isinf", predicate},
    {"aten.isnan", predicate},
    {"aten.le", binary<Binary::LessOrEqual>},
    {"aten.leaky_relu", activation},
    {"aten.log", floating},
    {"aten.log10", floating},
    {"aten.log1p", floating},
    {"aten.log2", floating},
    {"aten.log_sigmoid", activation},
    {"aten.logical_and", logical},
    {"aten.logical_not", predicate},
    {"aten.logical_or", logical},
    {"aten.logical_xor", logical},
    {"aten.logit", real_floating},
    {"aten.lt", binary<Binary::Less>},
    {"aten.masked_fill", masked_fill},
    {"aten.masked_fill_", masked_fill},
    {"aten.maximum", binary<Binary::Max>},
    {"aten.minimum", binary<Binary::Min>},
    {"aten.mish", activation},
    {"aten.mul", binary<Binary::Multiply>},
    {"aten.mul_", binary<Binary::Multiply>},
    {"aten.nan_to_num", same_shape},
    {"aten.ne", not_equal},
    {"aten.neg", negate},
    {"aten.polar", complex_pair},
    {"aten.pow", power},
    {"aten.pow_", power},
    {"aten.real", real_part},
    {"aten.reciprocal", floating},
    {"aten.relu", ordered_same_shape},
    {"aten.relu6", ordered_same_shape},
    {"aten.remainder", binary<Binary::Modulo>},
    {"aten.remainder_", binary<Binary::Modulo>},
    {"aten.round", ordered_same_shape},
    {"aten.rsqrt", floating},
    {"aten.selu", activation},
    {"aten.sigmoid", floating},
    {"aten.sign", real_same_shape},
    {"aten.silu", activation},
    {"aten.sin", floating},
    {"aten.sinc", floating},
    {"aten.sinh", floating},
    {"aten.softplus", activation},
    {"aten.sqrt", floating},
    {"aten.sub", binary<Binary::Subtract>},
    {"aten.sub_", binary<Binary::Subtract>},
    {"aten.tan", floating},
    {"aten.tanh", floating},
    {"aten.tril", triangle},
    {"aten.triu", triangle},
    {"aten.trunc", ordered_same_shape},
    {"aten.where", where},
});

}  // namespace

std::span<const ShapeRule> elementwise_rules() { return kElementwiseRules; }

}  // namespace shapeproof::ir::aten
