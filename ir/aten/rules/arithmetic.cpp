// Arithmetic and comparisons of two or three tensors. The values of integers are followed, since they become indices.
#include "arithmetic.h"

#include <algorithm>

#include "../history/producers.h"
#include "../history/ranges.h"
#include "numbers.h"
#include "shapeproof/ir/aten/draws.h"
#include "shapeproof/ir/aten/history.h"

namespace shapeproof::ir::aten {
namespace {

Tensor operand(Op& op, Name name) { return cast_to(op, op.tensor(name), op.operand_type()); }

/// The outcome of a comparison of floats, if it is the same for all their elements.
std::optional<bool> uniform_outcome(Op& op, Binary kind) {
  const ValueId self = op.id("self");
  const ValueId other = op.id("other");
  const std::optional<int64_t> a = sole_integer(op.builder(), self);
  const std::optional<int64_t> b = a ? sole_integer(op.builder(), other) : std::nullopt;
  const std::optional<Scalar> truth = a && b ? compute(kind, Scalar(Expr(*a)), Scalar(Expr(*b))) : std::nullopt;
  if (truth) return std::get<Expr>(*truth).is(1);
  if (!precision_of(op.operand_type())) return std::nullopt;
  const auto is_less = [&](ValueId x, ValueId y, bool or_equal) { return are_all_less(op.builder(), x, y, or_equal); };
  if (kind == Binary::Less || kind == Binary::LessOrEqual) return is_less(self, other, kind == Binary::LessOrEqual);
  if (kind != Binary::Equal) return is_less(other, self, kind == Binary::GreaterOrEqual);
  return is_less(self, other, true) == false || is_less(other, self, true) == false ? std::optional(false)
                                                                                    : std::nullopt;
}

/// The outcome of a comparison of a single draw with a number.
std::optional<Cond> drawn_outcome(Op& op, Binary kind) {
  for (const bool is_first : {true, false}) {
    const std::optional<UniformDraw> draw = sole_draw(op.builder(), op.id(is_first ? "self" : "other"));
    if (!draw) continue;
    const auto limits = known_floats(op.builder(), op.id(is_first ? "other" : "self"));
    if (!limits || limits->size() != 1) continue;
    if (kind == Binary::Equal) return false;
    const Cond is_below = draw->is_below(limits->front().value);
    return is_first == (kind == Binary::Less || kind == Binary::LessOrEqual) ? is_below : !is_below;
  }
  return std::nullopt;
}

/// The outcomes of comparing known floats with one that is known, as a scheduler does to find its step.
std::vector<Scalar> listed_outcomes(Op& op, Binary kind, bool is_negated) {
  constexpr int64_t kMaxListed = 1024;
  if (!element_count(op.self().dims, kMaxListed) || op.tensor("other").rank() > 0 || !precision_of(op.operand_type()))
    return {};
  const auto all = known_floats(op.builder(), op.id("self"));
  const auto other = all ? known_floats(op.builder(), op.id("other")) : std::nullopt;
  if (!all || !other) return {};
  const KnownFloat one = other->front();
  const auto is_near = [&](KnownFloat x) { return x.may_straddle(one.value) || one.may_straddle(x.value); };
  // An element equals itself, whatever its last bits are.
  const Made taken = made(op.builder(), op.id("other"));
  const bool is_among = taken.takes_some() && taken.derivation.source == op.id("self");
  if (std::ranges::count_if(*all, is_near) > (is_among ? 1 : 0)) return {};
  std::vector<Scalar> outcomes;
  for (const KnownFloat x : *all) {
    const std::optional<Scalar> truth =
        compute(kind, Real(x.value, Precision::Double), Real(one.value, Precision::Double));
    if (!truth) return {};
    outcomes.emplace_back(is_negated ? 1 - std::get<Expr>(*truth) : std::get<Expr>(*truth));
  }
  return outcomes;
}

/// A program may toss a coin, check a range, or keep a size or a stage in a tensor of floats, and branch on that.
bool output_floats_compared(Op& op, Binary kind, bool is_negated = false) {
  if (!is_floating(op.operand_type())) return false;
  std::optional<Cond> truth = drawn_outcome(op, kind);
  if (!truth) truth = uniform_outcome(op, kind);
  if (!truth) {
    std::vector<Scalar> outcomes = listed_outcomes(op, kind, is_negated);
    if (outcomes.empty()) return false;
    op.output({DType::Bool, op.self().dims, {.elements = std::move(outcomes)}}, Strides::Elementwise);
    return true;
  }
  op.output({DType::Bool, op.broadcast_operands(), {.formula = select(is_negated ? !*truth : *truth, 1, 0)}},
            Strides::Elementwise);
  return true;
}

/// Positions are often counted in int32, whose values we follow as long as they cannot wrap.
void output_in_int32(Op& op, Binary kind, Name a, Name b, Strides strides) {
  Tensor result = combined(op, kind, operand(op, a), operand(op, b));
  const std::optional<Extremes> ends = extremes_of(op.workspace(), result);
  if (!ends || !op.holds(ends->lo >= INT32_MIN && ends->hi <= INT32_MAX)) result.contents = {};
  op.output(std::move(result), strides);
}

}  // namespace

void output_combined(Op& op, Binary kind) {
  const DType type = op.operand_type();
  const bool compares = kind >= Binary::Equal && kind <= Binary::GreaterOrEqual;
  if (compares && output_floats_compared(op, kind)) return;
  if (type == DType::Int32 && kind == Binary::Multiply)
    return output_in_int32(op, kind, "self", "other", Strides::Elementwise);
  if (type == DType::Bool && kind == Binary::Multiply) kind = Binary::And;
  const bool is_followed =
      type == DType::Int64 || (type == DType::Int32 && compares) || (type == DType::Bool && kind >= Binary::Min);
  if (!is_followed) return elementwise(op);
  op.output(combined(op, kind, operand(op, "self"), operand(op, "other")), Strides::Elementwise);
}

Tensor differing(Op& op, const Tensor& a, const Tensor& b) {
  return combined(op, Binary::Equal, combined(op, Binary::Equal, a, b), integer_scalar(0, DType::Bool));
}

namespace {

template <Binary kOp>
void binary(Op& op) {
  output_combined(op, kOp);
}

/// `a + alpha * b`, or the difference.
void output_scaled(Op& op, Binary kind, Name a, Name b) {
  const DType type = op.operand_type();
  if (kind == Binary::Subtract && (op.tensor(a).type == DType::Bool || op.tensor(b).type == DType::Bool))
    op.fail(Problem::TypeMismatch, "booleans cannot be subtracted; use ~ or ^");
  if (op.is_given("alpha")) {
    const DType given = op.tensor("alpha").type;
    if (given == DType::Bool ? type != DType::Bool : category_of(given) > std::max(category_of(type), 1))
      op.fail(Problem::TypeMismatch, "alpha is {}, which does not suit a result of type {}",
              std::string(name_of(given)), std::string(name_of(type)));
    require_coefficient(op, "alpha");
  }
  const Strides strides = a == "self" || op.tensor(a).rank() == 0 ? Strides::Elementwise : Strides::Plain;
  if (type == DType::Int32 && !op.is_given("alpha")) return output_in_int32(op, kind, a, b, strides);
  if (type != DType::Int64) return op.output(type, op.broadcast_operands(), strides);
  const Tensor term =
      op.is_given("alpha") ? combined(op, Binary::Multiply, operand(op, b), operand(op, "alpha")) : operand(op, b);
  op.output(combined(op, kind, operand(op, a), term), strides);
}

void add(Op& op) { output_scaled(op, Binary::Add, "self", "other"); }
void subtract(Op& op) { output_scaled(op, Binary::Subtract, "self", "other"); }
void subtract_from(Op& op) { output_scaled(op, Binary::Subtract, "other", "self"); }

void not_equal(Op& op) {
  if (output_floats_compared(op, Binary::Equal, true)) return;
  if (op.operand_type() != DType::Int64 && op.operand_type() != DType::Bool) return elementwise(op);
  op.output(differing(op, operand(op, "self"), operand(op, "other")), Strides::Elementwise);
}

template <Binary kOp>
void integer_division(Op& op) {
  // The values of narrower integers are not followed, but their divisor must not be 0 either.
  if (!is_integral(op.type()) || op.type() == DType::Int64) return output_combined(op, kOp);
  const Tensor wide =
      combined(op, kOp, Tensor{DType::Int64, op.tensor("self").dims}, cast_to(op, op.tensor("other"), DType::Int64));
  output_combined(op, kOp);
  op.last_output().contents.bounds = wide.contents.bounds;
}

void truncating_divide(Op& op) {
  op.refuse(op.operand_type(), kBool | kComplex);
  integer_division<Binary::Divide>(op);
}

void floor_divide(Op& op) {
  truncating_divide(op);
  if (op.operand_type() != DType::Int64) return;
  // The two differ only below zero.
  const Tensor a = operand(op, "self");
  const Tensor b = operand(op, "other");
  const std::optional<Extremes> dividend = extremes_of(op.workspace(), a);
  const std::optional<Extremes> divisor = extremes_of(op.workspace(), b);
  if (dividend && divisor && op.holds(dividend->lo >= 0 && divisor->lo > 0)) return;
  Contents& contents = op.last_output().contents;
  if (contents.elements.empty() && !contents.formula) return void(contents = {});
  const Tensor multiple = combined(op, Binary::Subtract, a, combined(op, Binary::Modulo, a, b));
  contents = combined(op, Binary::Divide, multiple, b).contents;
}

void divide(Op& op) {
  if (!op.has("rounding_mode")) return op.output(as_float(op.type()), op.broadcast_operands(), Strides::Elementwise);
  const std::string mode = op.text("rounding_mode");
  if (mode != "floor" && mode != "trunc") op.fail(Problem::InvalidArgument, "there is no rounding mode '{}'", mode);
  mode == "floor" ? floor_divide(op) : truncating_divide(op);
}

void output_power(Op& op, DType type) {
  op.output(type, op.broadcast_operands(),
            op.kind("self") == Kind::Scalar ? Strides::Contiguous : Strides::Elementwise);
}

void power(Op& op) {
  if (is_integral(op.type()) && op.kind("exponent") == Kind::Scalar) {
    const Expr exponent = op.integer("exponent");
    op.require(exponent >= 0, Problem::InvalidArgument, "integers cannot be raised to the negative power {}", exponent);
  }
  require_coefficient(op, "exponent");
  output_power(op, op.type());
  if (op.type() != DType::Int64 || operand(op, "exponent").contents.elements.empty()) return;
  const Tensor powers = combined(op, Binary::Power, operand(op, "self"), operand(op, "exponent"));
  if (!powers.contents.elements.empty()) op.last_output().contents = powers.contents;
}

void power_in_doubles(Op& op) {
  const DType type = is_complex(op.type()) ? DType::Complex128 : DType::Float64;
  if (op.is_in_place()) op.common_type(op.self().type, type);
  output_power(op, type);
  require_exact_outs(op);
}

void require_bits(Op& op) {
  if (!is_integral(op.type()))
    op.fail(Problem::TypeMismatch, "it needs booleans or integers, not {}", std::string(name_of(op.type())));
}

template <Binary kOp>
void logical(Op& op) {
  op.operand_type() == DType::Bool ? output_combined(op, kOp) : elementwise(op);
}

template <Binary kOp>
void bitwise(Op& op) {
  require_bits(op);
  const auto is_flag = [&](Name name) {
    const std::optional<Extremes> all = extremes_of(op.workspace(), operand(op, name));
    return all && (all->lo >= 0 && all->hi <= 1).is_true();
  };
  if (op.operand_type() != DType::Int64 || !is_flag("self") || !is_flag("other")) return logical<kOp>(op);
  op.output(cast_to(op, combined(op, kOp, operand(op, "self"), operand(op, "other")), DType::Int64),
            Strides::Elementwise);
}

void shift_bits(Op& op) {
  require_bits(op);
  elementwise(op);
}

void complex_from_parts(Op& op) {
  op.abandon_if(op.type() == DType::Float16, "complex halves are not modelled");
  op.output(as_complex(op.type()), op.broadcast_operands(), Strides::Elementwise);
  require_exact_outs(op);
}

void closeness(Op& op) {
  require_within(op, "rtol", 0);
  require_within(op, "atol", 0);
  const Shape dims = op.broadcast_operands();
  // The two masks of NaNs are combined in the memory of the first.
  if (!is_integral(op.type()) && op.flag("equal_nan"))
    op.require_broadcasts_to(dims, op.self().dims, "with equal_nan, the other");
  op.output(DType::Bool, op.is("allclose") ? Shape{} : dims, Strides::Plain);
}

void interpolate_between(Op& op) {
  op.same_type(op.self().type, op.tensor("end").type);
  if (op.tensor("weight").rank() > 0) op.same_type(op.self().type, op.tensor("weight").type);
  require_coefficients(op);
  elementwise(op);
}

void add_scaled_pair(Op& op) {
  if (op.is("addcdiv") && is_integral(op.promoted_type({"tensor1", "tensor2"})))
    op.fail(Problem::TypeMismatch, "it does not divide integers by integers");
  require_coefficients(op);
  elementwise(op);
}

constexpr Types kPolynomial{ToFloat, kHalves | kComplex};

constexpr auto kArithmetic = std::to_array<Operator>({
    {"add", add, {Common}},
    {"addcdiv", add_scaled_pair, {Common, kBool}},
    {"addcmul", add_scaled_pair, {Common, kBool}},
    {"allclose", closeness, {Same}},
    {"atan2 arctan2", elementwise, {ToFloat, kComplex}},
    {"bitwise_and __and__", bitwise<Binary::And>, {Common}},
    {"bitwise_left_shift __lshift__", shift_bits, {Common, kBool}},
    {"bitwise_or __or__", bitwise<Binary::Or>, {Common}},
    {"bitwise_right_shift __rshift__", shift_bits, {Common, kBool}},
    {"bitwise_xor __xor__", bitwise<Binary::Xor>, {Common}},
    {"complex", complex_from_parts, {Same, kNotFloats | DType::BFloat16}},
    {"copysign", elementwise, {ToFloat, kComplex}},
    {"div divide true_divide", divide, {Common}},
    {"eq", binary<Binary::Equal>, {ToBool}},
    {"float_power", power_in_doubles, {Common}},
    {"floor_divide", floor_divide, {Common}},
    {"fmax", binary<Binary::Max>, {Common, kComplex}},
    {"fmin", binary<Binary::Min>, {Common, kComplex}},
    {"fmod", integer_division<Binary::Remainder>, {Common, kBool | kComplex}},
    {"gcd", elementwise, {Common, kBool | kFloats | kComplex}},
    {"ge greater_equal", binary<Binary::GreaterOrEqual>, {ToBool, kComplex}},
    {"gt greater", binary<Binary::Greater>, {ToBool, kComplex}},
    {"heaviside", elementwise, {Same, kComplex}},
    {"hypot", elementwise, {Common, kNotFloats}},
    {"igamma special_gammainc", elementwise, {Common, kNotFloats, kHalves}},
    {"igammac special_gammaincc", elementwise, {Common, kNotFloats, kHalves}},
    {"isclose", closeness, {Same}},
    {"lcm", elementwise, {Common, kBool | kFloats | kComplex}},
    {"ldexp", elementwise, {ToFloat}},
    {"le less_equal", binary<Binary::LessOrEqual>, {ToBool, kComplex}},
    {"lerp", interpolate_between, {Common, kIntegral}},
    {"logaddexp", elementwise, {Common, kIntegral}},
    {"logaddexp2", elementwise, {Common, kNotFloats}},
    {"logical_and", logical<Binary::And>, {ToBool}},
    {"logical_or", logical<Binary::Or>, {ToBool}},
    {"logical_xor", logical<Binary::Xor>, {ToBool}},
    {"lt less", binary<Binary::Less>, {ToBool, kComplex}},
    {"maximum", binary<Binary::Max>, {Common, kComplex}},
    {"minimum", binary<Binary::Min>, {Common, kComplex}},
    {"mul multiply", binary<Binary::Multiply>, {Common}},
    {"ne not_equal", not_equal, {ToBool}},
    {"nextafter", elementwise, {Common, kNotFloats}},
    {"polar", complex_from_parts, {Same, kNotFloats | kHalves}},
    {"pow", power, {Common, kNone, kBool}},
    {"remainder", integer_division<Binary::Modulo>, {Common, kBool | kComplex}},
    {"rsub", subtract_from, {Common}},
    {"special_chebyshev_polynomial_t", elementwise, kPolynomial},
    {"special_chebyshev_polynomial_u", elementwise, kPolynomial},
    {"special_chebyshev_polynomial_v", elementwise, kPolynomial},
    {"special_chebyshev_polynomial_w", elementwise, kPolynomial},
    {"special_hermite_polynomial_h", elementwise, kPolynomial},
    {"special_hermite_polynomial_he", elementwise, kPolynomial},
    {"special_laguerre_polynomial_l", elementwise, kPolynomial},
    {"special_legendre_polynomial_p", elementwise, kPolynomial},
    {"special_shifted_chebyshev_polynomial_t", elementwise, kPolynomial},
    {"special_shifted_chebyshev_polynomial_u", elementwise, kPolynomial},
    {"special_shifted_chebyshev_polynomial_v", elementwise, kPolynomial},
    {"special_shifted_chebyshev_polynomial_w", elementwise, kPolynomial},
    {"special_xlog1py", elementwise, {ToFloat, kComplex}},
    {"special_zeta", elementwise, {ToFloat, kHalves | kComplex}},
    {"sub subtract", subtract, {Common}},
    {"xlogy special_xlogy", elementwise, {ToFloat, kComplex}},
});

}  // namespace

std::span<const Operator> arithmetic_operators() { return kArithmetic; }

}  // namespace shapeproof::ir::aten
