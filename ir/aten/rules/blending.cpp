// Operators that take each element from one operand or another, or write over a tensor.
#include "../history/conditions.h"
#include "elementwise.h"
#include "indices.h"

namespace shapeproof::ir::aten {
namespace {

/// The elements of a blend of integers, if those that it takes are followed.
Contents blended_values(Op& op, const Shape& dims, const Tensor& mask, const Tensor& a, const Tensor& b) {
  return tabulate(op.workspace(), dims, [&](const Coordinates& at) -> std::optional<Scalar> {
    const auto element = [&](const Tensor& x) { return broadcast_element(op.workspace(), x, dims, at); };
    const std::optional<Scalar> choice = element(mask);
    if (!choice) return std::nullopt;
    const Cond is_set = std::get<Expr>(*choice) != 0;
    // The models blend two bounds by an unknown mask to stand for anything between them.
    if (is_set.involves(Role::Opaque)) return std::nullopt;
    if (is_set.is_true() || is_set.is_false()) return element(is_set.is_true() ? a : b);
    const std::optional<Scalar> x = element(a);
    const std::optional<Scalar> y = element(b);
    if (!x || !y) return std::nullopt;
    return select(is_set, std::get<Expr>(*x), std::get<Expr>(*y));
  });
}

/// Takes `chosen` where the mask is set, and `other` elsewhere.
Tensor blended(Op& op, Name mask_name, Name chosen, Name other) {
  const Tensor& mask = op.tensor(mask_name);
  const Tensor& a = op.tensor(chosen);
  const Tensor& b = op.tensor(other);
  if (mask.type != DType::UInt8 || !op.is("where")) require_mask_type(op, mask);
  const Shape dims =
      op.is("where") ? op.broadcast(op.broadcast(mask.dims, a.dims), b.dims) : op.broadcast(mask.dims, b.dims);
  Tensor result{op.type(), dims};
  const auto fits = [&](const Tensor& x) {
    return is_integral(x.type) && (op.type() == DType::Int64 || x.type == op.type() || x.rank() == 0);
  };
  if ((op.type() != DType::Int64 && op.type() != DType::Int32) || !fits(a) || !fits(b)) return result;

  const std::optional<Scalar> everywhere =
      mask.type == DType::Bool ? uniform_value(op.workspace(), mask) : std::nullopt;
  if (const std::optional<int64_t> is_set = everywhere ? std::get<Expr>(*everywhere).known() : std::nullopt)
    return expanded(op, cast_to(op, *is_set != 0 ? a : b, op.type()), dims);
  if (mask.type == DType::Bool && op.type() == DType::Int64) result.contents = blended_values(op, dims, mask, a, b);
  if (!result.contents.elements.empty()) return result;
  const std::optional<Extremes> x = extremes_where(op.builder(), op.id(chosen), op.id(mask_name), true);
  const std::optional<Extremes> y = extremes_where(op.builder(), op.id(other), op.id(mask_name), false);
  if (x && y) result.contents = {.bounds = union_extremes(*x, *y)};
  return result;
}

void where(Op& op) {
  if (!op.has("self")) return find_nonzero_by_axis(op);
  op.output(blended(op, "condition", "self", "other"),
            {.elements = Elements::Blended, .strides = Strides::Elementwise});
}

void masked_fill(Op& op) {
  const Tensor& value = op.tensor("value", 0);
  require_fits(op, "value", op.type());
  op.unsure_if(is_integral(op.type()) && !is_integral(value.type) && !op.number("value"),
               "a float may not fit into integers");
  op.output(blended(op, "mask", "value", "self"),
            {.elements = Elements::Blended, .strides = op.is_in_place() ? Strides::Elementwise : Strides::Contiguous});
}

void clamp_between(Op& op) {
  if (!op.has("min") && !op.has("max")) op.fail(Problem::InvalidArgument, "it needs a min or a max");
  const DType type = op.type();
  for (const Name limit : {"min", "max"}) {
    if (is_floating(type)) require_fits(op, limit, type);
  }
  if (type != DType::Int64) return elementwise(op);
  Tensor result = cast_to(op, op.self(), type);
  if (op.has("min")) result = combined(op, Binary::Max, result, cast_to(op, op.tensor("min"), type));
  if (op.has("max")) result = combined(op, Binary::Min, result, cast_to(op, op.tensor("max"), type));
  op.output(std::move(result), Strides::Elementwise);
}

void copy_into(Op& op) {
  const Tensor& target = op.self();
  const Tensor& value = op.tensor("src");
  op.require_broadcasts_to(value.dims, target.dims, "the value");
  Tensor result{target.type, target.dims, {}, value.source};
  if (target.type == DType::Int64 && is_integral(value.type))
    result.contents = expanded(op, cast_to(op, value, target.type), target.dims).contents;
  op.output_as_is(std::move(result), {.strides = Strides::Elementwise});
}

/// What a tensor holds after a value, or else values that are not followed, were written into some part of it.
void overwrite(Op& op) {
  const Tensor& x = op.self();
  Tensor result{x.type, x.dims, {}, is_integral(x.type) ? Source::Counts : Source::Data};
  if (op.has("value")) {
    const std::optional<Extremes> before = extremes_of(op.workspace(), x);
    const std::optional<Extremes> written = extremes_of(op.workspace(), op.tensor("value"));
    result.source = std::max(x.source, op.tensor("value").source);
    if (before && written && x.type == DType::Int64)
      result.contents.bounds = {min(before->lo, written->lo), max(before->hi, written->hi)};
  }
  op.output_as_is(std::move(result),
                  {op.self_id(), op.has("value") ? Elements::Blended : Elements::Computed, Strides::Kept});
}

constexpr auto kBlending = std::to_array<Operator>({
    {"clamp clip", clamp_between, {Common, kComplex, kBool}},
    {"clamp_max", clamp_between, {Common, kComplex, kBool}},
    {"clamp_min", clamp_between, {Common, kComplex, kBool}},
    {"copy_", copy_into},
    {"masked_fill", masked_fill},
    {"where", where, {Common}},
    {"write", overwrite, {}, View},
});

}  // namespace

std::span<const Operator> blending_operators() { return kBlending; }

}  // namespace shapeproof::ir::aten
