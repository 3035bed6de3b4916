// The activation functions of neural networks.
#include "numbers.h"

namespace shapeproof::ir::aten {
namespace {

void activation(Op& op) {
  require_coefficients(op);
  elementwise(op);
}

void rectify(Op& op) {
  if (op.type() != DType::Int64) return elementwise(op);
  op.output(combined(op, Binary::Max, op.self(), integer_scalar(0)), Strides::Elementwise);
}

void continuous_elu(Op& op) {
  if (op.number("alpha") == 0) op.fail(Problem::InvalidArgument, "alpha is 0, and the input is divided by it");
  activation(op);
}

void gaussian_elu(Op& op) {
  require_word(op, "approximate", {"none", "tanh"});
  elementwise(op);
}

void hard_tanh(Op& op) {
  for (const Name bound : {"min_val", "max_val"}) {
    const double value = op.number(bound).value_or(0);
    if (op.type() == DType::UInt8 && value <= -1)
      op.fail(Problem::InvalidArgument, "a negative bound does not fit the type uint8");
    // For integers a bound is first truncated.
    const bool is_truncated = is_integral(op.type()) && value != std::trunc(value);
    is_truncated
        ? op.unsure_if(std::abs(value) > INT8_MAX, "a large bound with a fraction is not modelled for integers")
        : require_coefficient(op, bound);
  }
  elementwise(op);
}

void soft_shrink(Op& op) {
  require_within(op, "lambd", 0);
  activation(op);
}

void replace_below(Op& op) {
  require_fits(op, "value", op.type());
  activation(op);
}

void randomized_relu(Op& op) {
  require_ordered(op, "lower", "upper");
  const bool draws = op.flag("training");
  if (draws) op.doubt(op.type(), DType::Float16);
  op.output(Tensor{op.type(), op.self().dims, {}, draws ? Source::Data : Source::Sizes}, Strides::Plain);
}

void parametric_relu(Op& op) {
  const Tensor& x = op.self();
  const Tensor& slopes = op.tensor("weight");
  if (slopes.rank() > 1)
    op.fail(Problem::RankMismatch, "the weight must have rank 0 or 1, but has shape {}", slopes.dims);
  const Expr channels = x.rank() > 1 ? x.dim(1) : 1;
  op.require(slopes.size() == 1 || slopes.size() == channels, Problem::SizeMismatch,
             "the input {} gives {} channels to a layer that takes {}", x.dims, channels, slopes.size());
  op.output(op.type(), x.dims, Strides::Elementwise);
}

void gated_linear_unit(Op& op) {
  const Tensor& x = op.tensor_of_least_rank("self", 1);
  const int64_t axis = op.axis("dim", x.rank());
  op.require(floor_mod(x.dim(axis), 2) == 0, Problem::SizeMismatch, "an axis of size {} cannot be halved", x.dim(axis));
  op.output(op.type(), with_dim(x.dims, axis, floor_div(x.dim(axis), 2)), Strides::Plain);
}

void softmax(Op& op) {
  op.axis("dim", op.self().rank());
  op.output(op.type(), op.self().dims, Strides::Contiguous);
}

constexpr auto kActivations = std::to_array<Operator>({
    {"celu", continuous_elu, {First, kNotFloats}},
    {"elu", activation, {First, kNotFloats}},
    {"gelu", gaussian_elu, {First, kNotFloats}},
    {"glu", gated_linear_unit, {First, kNotFloats}},
    {"hardshrink", activation, {First, kNotFloats}},
    {"hardsigmoid", activation, {First, kNotFloats}},
    {"hardswish", activation, {First, kNotFloats}},
    {"hardtanh", hard_tanh, {First, kBool | kComplex}},
    {"leaky_relu", activation, {First, kNotFloats}},
    {"log_sigmoid", composed_elementwise, {First, kNotFloats}},
    {"log_softmax special_log_softmax", softmax, {First, kNotFloats}},
    {"mish", activation, {First, kNotFloats}},
    {"prelu", parametric_relu, {Same, kNotFloats}},
    {"relu", rectify, {First, kBool | kComplex}},
    {"relu6", activation, {First, kBool | kComplex}},
    {"rrelu", randomized_relu, {First, kNotFloats}},
    {"selu", activation, {First, kNotFloats}},
    {"silu", activation, {First, kIntegral}},
    {"softmax special_softmax", softmax, {First, kNotFloats}},
    {"softplus", activation, {First, kNotFloats}},
    {"softshrink", soft_shrink, {First, kNotFloats}},
    {"threshold", replace_below, {First, kBool | kComplex}},
});

}  // namespace

std::span<const Operator> activations_operators() { return kActivations; }

}  // namespace shapeproof::ir::aten
