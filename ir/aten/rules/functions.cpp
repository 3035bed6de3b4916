// Functions of one tensor, element by element.
#include "numbers.h"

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

void logical_not(Op& op) {
  const Tensor& x = op.self();
  if (x.type != DType::Bool) return elementwise(op);
  op.output(combined(op, Binary::Equal, x, integer_scalar(0, DType::Bool)), Strides::Elementwise);
}

void invert(Op& op) {
  if (!is_integral(op.type()))
    op.fail(Problem::TypeMismatch, "~ needs booleans or integers, not {}", std::string(name_of(op.type())));
  logical_not(op);
}

void unary_plus(Op& op) {
  if (op.type() == DType::Bool) op.fail(Problem::TypeMismatch, "booleans take no unary +");
  op.output_unchanged(op.self_id());
}

void conjugate_values(Op& op) {
  if (is_complex(op.type()) || op.has("out")) return elementwise(op);
  op.output_unchanged(op.self_id());
}

void to_whole(Op& op) {
  if (op.has("decimals")) op.refuse(op.type(), kIntegers);
  op.type() == DType::Int64 ? op.output(op.self(), Strides::Elementwise) : elementwise(op);
}

void square(Op& op) {
  op.output(op.type() == DType::Bool ? DType::Int64 : op.type(), op.self().dims, Strides::Elementwise);
}

void phase_angle(Op& op) { op.output(as_real(op.type()), op.self().dims, Strides::Elementwise); }

void mantissa_and_exponent(Op& op) {
  elementwise(op);
  op.output(DType::Int32, op.self().dims, Strides::Elementwise);
  require_exact_outs(op);
}

void log_odds(Op& op) {
  op.unsure_if(op.has("eps") && op.number("eps") > 1, "an eps above 1 is not modelled");
  elementwise(op);
}

void polygamma(Op& op) {
  require_within(op, "n", 0);
  elementwise(op);
}

void multivariate_log_gamma(Op& op) {
  require_within(op, "p", 1);
  composed_elementwise(op);
}

// Most of torch.special has kernels for float32 and float64 alone.
constexpr Types kWideRealFunction{ToFloat, kHalves | kComplex};

constexpr auto kFunctions = std::to_array<Operator>({
    {"abs absolute", absolute, {ToReal, kNone, kBool}},
    {"acos arccos", elementwise, {ToFloat}},
    {"acosh arccosh", elementwise, {ToFloat}},
    {"angle", phase_angle, {ToFloat, kNone, kHalves}},
    {"asin arcsin", elementwise, {ToFloat}},
    {"asinh arcsinh", elementwise, {ToFloat}},
    {"atan arctan", elementwise, {ToFloat}},
    {"atanh arctanh", elementwise, {ToFloat}},
    {"bitwise_not", invert},
    {"ceil", to_whole, {First, kBool | kComplex}},
    {"conj_physical", conjugate_values},
    {"cos", elementwise, {ToFloat}},
    {"cosh", elementwise, {ToFloat}},
    {"deg2rad", elementwise, {ToFloat, kComplex}},
    {"digamma special_digamma special_psi", elementwise, {ToFloat, kComplex}},
    {"erf special_erf", elementwise, {ToFloat, kComplex}},
    {"erfc special_erfc", elementwise, {ToFloat, kComplex}},
    {"erfinv special_erfinv", elementwise, {ToFloat, kComplex}},
    {"exp", elementwise, {ToFloat}},
    {"exp2 special_exp2", elementwise, {ToFloat}},
    {"expm1 special_expm1", elementwise, {ToFloat}},
    {"floor", to_whole, {First, kBool | kComplex}},
    {"frac", elementwise, {First, kNotFloats}},
    {"frexp", mantissa_and_exponent, {First, kNotFloats}},
    {"i0 special_i0", elementwise, {ToFloat, kComplex}},
    {"isfinite", elementwise, {ToBool}},
    {"isinf", elementwise, {ToBool}},
    {"isnan", elementwise, {ToBool}},
    {"isneginf", elementwise, {ToBool, kComplex}},
    {"isposinf", elementwise, {ToBool, kComplex}},
    {"isreal", elementwise, {ToBool}},
    {"lgamma special_gammaln", elementwise, {ToFloat, kComplex}},
    {"log", elementwise, {ToFloat}},
    {"log10", elementwise, {ToFloat}},
    {"log1p special_log1p", elementwise, {ToFloat}},
    {"log2", elementwise, {ToFloat}},
    {"logical_not", logical_not, {ToBool}},
    {"logit special_logit", log_odds, {ToFloat, kComplex}},
    {"mvlgamma special_multigammaln", multivariate_log_gamma, {ToFloat, kBool | kComplex}},
    {"nan_to_num", elementwise},
    {"neg negative", negate},
    {"polygamma special_polygamma", polygamma, {ToFloat, kComplex}},
    {"positive", unary_plus},
    {"rad2deg", elementwise, {ToFloat, kComplex}},
    {"reciprocal", elementwise, {ToFloat}},
    {"round special_round", to_whole, {First, kBool | kComplex}},
    {"rsqrt", elementwise, {ToFloat}},
    {"sgn", elementwise},
    {"sigmoid special_expit", elementwise, {ToFloat}},
    {"sign", elementwise, {First, kComplex}},
    {"signbit", elementwise, {ToBool, kComplex}},
    {"sin", elementwise, {ToFloat}},
    {"sinc special_sinc", elementwise, {ToFloat}},
    {"sinh", elementwise, {ToFloat}},
    {"special_airy_ai", elementwise, kWideRealFunction},
    {"special_bessel_j0", elementwise, kWideRealFunction},
    {"special_bessel_j1", elementwise, kWideRealFunction},
    {"special_bessel_y0", elementwise, kWideRealFunction},
    {"special_bessel_y1", elementwise, kWideRealFunction},
    {"special_entr", elementwise, {ToFloat, kComplex}},
    {"special_erfcx", elementwise, kWideRealFunction},
    {"special_i0e", elementwise, {ToFloat, kComplex}},
    {"special_i1", elementwise, {ToFloat, kComplex}},
    {"special_i1e", elementwise, {ToFloat, kComplex}},
    {"special_log_ndtr", elementwise, kWideRealFunction},
    {"special_modified_bessel_i0", elementwise, kWideRealFunction},
    {"special_modified_bessel_i1", elementwise, kWideRealFunction},
    {"special_modified_bessel_k0", elementwise, kWideRealFunction},
    {"special_modified_bessel_k1", elementwise, kWideRealFunction},
    {"special_ndtr", elementwise, {ToFloat, kComplex}},
    {"special_ndtri", elementwise, kWideRealFunction},
    {"special_scaled_modified_bessel_k0", elementwise, kWideRealFunction},
    {"special_scaled_modified_bessel_k1", elementwise, kWideRealFunction},
    {"special_spherical_bessel_j0", elementwise, kWideRealFunction},
    {"sqrt", elementwise, {ToFloat}},
    {"square", square},
    {"tan", elementwise, {ToFloat}},
    {"tanh", elementwise, {ToFloat}},
    {"trunc fix", to_whole, {First, kBool | kComplex}},
});

}  // namespace

std::span<const Operator> functions_operators() { return kFunctions; }

}  // namespace shapeproof::ir::aten
