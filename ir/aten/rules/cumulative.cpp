// Running totals, differences and integrals along an axis.
#include <algorithm>

#include "reductions.h"

namespace shapeproof::ir::aten {
namespace {

void running_total(Op& op) {
  lane_length(op);
  if (op.is_in_place() && op.dtype()) op.common_type(op.self().type, op.type());
  op.doubt(op.type(), kBool);
  op.output(Tensor{op.type(), op.self().dims}, Strides::Contiguous);
}

void running_sum(Op& op) {
  running_total(op);
  const Tensor x = terms_of(op);
  if (!is_integral(x.type)) return;
  const int64_t axis = op.axis("dim", x.rank());
  Tensor sums{DType::Int64, x.dims};
  if (const std::optional<Expr> each = x.rank() > 0 ? uniform_integer(op, x) : std::nullopt) {
    sums.contents = tabulate(op.workspace(), x.dims, [&](const Coordinates& at) { return *each * (at[axis] + 1); });
  } else if (x.rank() == 1) {
    Expr total = 0;
    for (const Scalar& element : x.contents.elements)
      sums.contents.elements.emplace_back(total = total + std::get<Expr>(element));
  }
  const std::optional<Extremes> terms = extremes_of_terms(op, x);
  if (terms && !has_values(sums))
    sums.contents.bounds = {min(terms->lo, terms->lo * lane_length(op)), max(terms->hi, terms->hi * lane_length(op))};
  op.last_output().contents = cast_to(op, sums, op.type()).contents;
}

void running_extreme(Op& op) {
  output_within(op, op.self().dims, Elements::Picked);
  // Without elements, the axis is never looked at.
  if (op.holds(is_empty(op.self().dims))) return op.output(DType::Int64, op.self().dims, Strides::Contiguous);
  output_origins(op);
}

/// The input between what the call puts before and after it.
Tensor extended_input(Op& op, int64_t axis) {
  std::vector<Tensor> parts;
  for (const Name name : {"prepend", "self", "append"}) {
    if (!op.has(name)) continue;
    const Tensor& part = op.tensor(name, op.self().rank());
    parts.push_back(op.type() == DType::Int64 ? cast_to(op, part, op.type()) : Tensor{op.type(), part.dims});
  }
  std::vector<const Tensor*> pointers(parts.size());
  std::ranges::transform(parts, pointers.begin(), [](const Tensor& part) { return &part; });
  return parts.size() == 1 ? parts[0] : concatenated(op, pointers, axis);
}

void differences(Op& op) {
  constexpr int64_t kMaxFollowedOrder = 4;
  const Tensor& x = op.tensor_of_least_rank("self", 1);
  const Expr order = op.integer("n");
  op.require(order >= 0, Problem::InvalidArgument, "the order of the difference is {}", order);
  const bool is_copy = op.builder().branch(order == 0);
  if (is_copy && (op.has("prepend") || op.has("append"))) extended_input(op, op.axis("dim", x.rank()));
  if (is_copy) return op.output(x, Strides::Plain);
  const int64_t axis = op.axis("dim", x.rank());
  Tensor result = extended_input(op, axis);
  const int64_t steps = order.known().value_or(kMaxFollowedOrder + 1);
  if (result.type != DType::Int64 || steps > kMaxFollowedOrder)
    return op.output(op.type(), with_dim(result.dims, axis, op.greatest(result.dim(axis) - order, 0)), Strides::Plain);
  for (int64_t step = 0; step < steps; ++step) {
    const Expr count = op.greatest(result.dim(axis) - 1, 0);
    result = combined(op, Binary::Subtract, slice_along(op, result, axis, 1, count),
                      slice_along(op, result, axis, 0, count));
  }
  op.output(std::move(result), Strides::Plain);
}

void finite_gradient(Op& op) {
  const Tensor& x = op.self();
  const Expr order = op.integer("edge_order");
  op.require(order == 1 || order == 2, Problem::InvalidArgument, "edge_order is {}, and must be 1 or 2", order);
  Shape axes = op.has("dim") ? op.integers("dim") : Shape{};
  for (int64_t axis = 0; !op.has("dim") && axis < x.rank(); ++axis) axes.emplace_back(axis);
  op.axes("dim", x.rank());
  const std::vector<const Tensor*> coordinates =
      op.kind("spacing") == Kind::Tensors ? op.tensors("spacing") : std::vector<const Tensor*>{};
  if (op.kind("spacing") == Kind::Tensors || op.kind("spacing") == Kind::Scalars) {
    const Expr count = op.kind("spacing") == Kind::Tensors ? std::ssize(coordinates) : op.tensor("spacing").size();
    op.require(count == std::ssize(axes), Problem::InvalidArgument, "it gets {} spacings for {} axes", count,
               std::ssize(axes));
  }
  if (x.rank() == 0 && !axes.empty())
    op.fail(Problem::IndexOutOfRange, "there is no axis {} in the shape {}", axes[0], x.dims);
  for (size_t next = 0; next < axes.size(); ++next) {
    const Expr length = x.dim(op.axis(axes[next], x.rank()));
    op.require(length > order, Problem::InputTooSmall, "an axis of size {} is too short for edge_order {}", length,
               order);
    const Tensor* along = coordinates.empty() ? nullptr : coordinates[next];
    if (along) {
      if (along->rank() != 1)
        op.fail(Problem::RankMismatch, "the spacing must have rank 1, but has shape {}", along->dims);
      op.doubt(along->type, kBool);
      op.abandon_if(along->dim(0) != length, "coordinates that are not as many as the elements are not modelled");
    }
    op.output(as_float(along ? promoted(x.type, along->type) : x.type), x.dims, Strides::Plain);
  }
}

/// The shape of the trapezoids between each sample and the next.
Shape trapezoids(Op& op, int64_t axis) {
  const Tensor& y = op.self();
  const auto intervals = [&](const Shape& dims) { return with_dim(dims, axis, op.greatest(dims[axis] - 1, 0)); };
  for (const Name name : {"y", "x", "dx"}) {
    if (op.has(name) && op.kind(name) != Kind::Float) op.refuse(op.tensor(name).type, kBool);
  }
  if (!op.has("x")) return intervals(y.dims);
  const Tensor& x = op.tensor("x");
  if (x.rank() != 1)
    return op.broadcast(intervals(y.dims),
                        intervals(joined(Shape(std::max<int64_t>(y.rank() - x.rank(), 0), 1), x.dims)));
  op.require(x.dim(0) == y.dim(axis), Problem::SizeMismatch, "it gets {} coordinates for {} samples", x.dim(0),
             y.dim(axis));
  return intervals(y.dims);
}

void integrate(Op& op) {
  const Tensor& y = op.self();
  if (y.rank() == 0)
    op.fail(Problem::IndexOutOfRange, "there is no axis {} in the shape {}", op.integer("dim"), y.dims);
  const int64_t axis = op.axis("dim", y.rank());
  const DType type = as_float(op.has("x") ? promoted(y.type, op.tensor("x").type) : y.type);
  if (op.is("cumulative_trapezoid")) return op.output(type, trapezoids(op, axis), Strides::Plain);
  const bool has_samples = op.builder().branch(y.dim(axis) > 0);
  Shape dims = has_samples ? trapezoids(op, axis) : y.dims;
  dims.erase(dims.begin() + axis);
  op.output(has_samples ? type : y.type, std::move(dims), Strides::Contiguous);
}

constexpr auto kCumulative = std::to_array<Operator>({
    {"cummax", running_extreme, {First, kNone, kComplex}},
    {"cummin", running_extreme, {First, kNone, kComplex}},
    {"cumprod", running_total, {ToInt64}},
    {"cumsum", running_sum, {ToInt64}},
    {"cumulative_trapezoid", integrate},
    {"diff", differences, {Common}},
    {"gradient", finite_gradient, {First, kBool, DType::UInt8}},
    {"logcumsumexp", running_total, {First, kIntegral}},
    {"trapezoid trapz", integrate},
});

}  // namespace

std::span<const Operator> cumulative_operators() { return kCumulative; }

}  // namespace shapeproof::ir::aten
