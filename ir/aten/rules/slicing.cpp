// Operators that view part of a tensor, or cut it into parts.
#include "../history/producers.h"
#include "views.h"

namespace shapeproof::ir::aten {
namespace {

/// Part of an axis leaves gaps in memory, unless nothing longer than 1 comes before it.
void output_part(Op& op, Tensor part, Derivation view, bool is_whole) {
  part.may_be_strided |= !is_whole && !product(part_of(op.tensor_at(view.source).dims, 0, view.axis)).is(1);
  op.output(std::move(part), std::move(view));
}

}  // namespace

void output_narrowed(Op& op, ValueId source, int64_t axis, Expr start, Expr count) {
  const Tensor& x = op.tensor_at(source);
  output_part(op, slice_along(op, x, axis, start, count), {source, Elements::Part, Strides::Sliced, axis, start}, count.is(x.dim(axis)));
}

void output_selected(Op& op, ValueId source, int64_t axis, Expr index) {
  const Tensor& x = op.tensor_at(source);
  const Tensor part = slice_along(op, x, axis, op.choose(index >= 0, index, index + x.dim(axis)), 1);
  output_part(op, reshaped(op, part, joined(part_of(x.dims, 0, axis), part_of(x.dims, axis + 1))),
              {source, Elements::Part, Strides::Selected, axis, index}, x.dim(axis).is(1));
  // Each column of nonzero() holds positions along one axis.
  if (const Made whole = made(op.builder(), source); whole.op == "nonzero" && x.source == Source::Counts && axis == 1 && index.known())
    op.last_output().contents = {.bounds = Extremes{0, op.tensor_at(whole.argument("self")).dim(op.builder().fix(index)) - 1}};
}

namespace {

int64_t indexed_axis(Op& op) {
  if (op.self().rank() == 0) op.fail(Problem::IndexOutOfRange, "a scalar has no axis to index");
  return op.axis("dim", op.self().rank());
}

void select_one(Op& op) {
  const int64_t axis = indexed_axis(op);
  const Expr size = op.self().dim(axis);
  const Expr index = op.integer("index");
  op.require(index >= -size && index < size, Problem::IndexOutOfRange, "index {} is out of range for axis {} of {}", index, axis, op.self().dims);
  output_selected(op, op.self_id(), axis, index);
}

void slice_by_steps(Op& op) {
  const Tensor& x = op.self();
  const int64_t axis = indexed_axis(op);
  const Expr start = op.has("start") ? op.integer("start") : 0;
  const Expr step = op.integer("step");
  op.require(step > 0, Problem::InvalidArgument, "the step is {}, and must be positive", step);
  Tensor part = slice_axis(op, x, axis, start, op.has("end") ? op.integer("end") : INT64_MAX, step);
  part.may_be_strided = !step.is(1);
  const bool is_whole = part.dim(axis).is(x.dim(axis));
  output_part(op, std::move(part), {op.self_id(), Elements::Part, Strides::Sliced, axis, start, step}, is_whole);
}

void narrow_to(Op& op) {
  const Tensor& x = op.tensor_of_least_rank("self", 1);
  const int64_t axis = op.axis("dim", x.rank());
  const Expr size = x.dim(axis);
  if (op.tensor("start", 0).type == DType::Bool) op.fail(Problem::TypeMismatch, "the start is a bool, and must be an integer");
  const Expr stated = op.integer("start");
  const Expr length = op.integer("length");
  op.require(length >= 0, Problem::InvalidArgument, "the length is {}", length);
  op.require(stated >= -size && stated <= size, Problem::IndexOutOfRange, "the start {} lies outside an axis of size {}", stated, size);
  const Expr start = op.choose(stated >= 0, stated, stated + size);
  op.require(start + length <= size, Problem::InputTooSmall, "{} elements from {} on do not fit an axis of size {}", length, start, size);
  output_narrowed(op, op.self_id(), axis, start, length);
}

constexpr auto kSlicing = std::to_array<Operator>({
    {"narrow", narrow_to, {}, View},
    {"select", select_one, {}, View},
    {"slice", slice_by_steps, {}, View},
});

}  // namespace

std::span<const Operator> slicing_operators() { return kSlicing; }

}  // namespace shapeproof::ir::aten
