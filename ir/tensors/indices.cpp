// Checking a tensor that serves as indices.

#include "tensors.h"

namespace shapeproof::ir {
namespace {

/// Whether indices that involve data are settled without a check of their values in this run.
bool is_left_to_data(Op& op, const Tensor& indices, const std::optional<Extremes>& bounds, Expr size, Expr lowest) {
  Builder& builder = op.builder();
  const Cond is_unused = is_empty(indices.dims);
  op.require(is_unused || size > 0, Problem::IndexOutOfRange, "no index is valid for an axis of size {}", size);
  const Cond fits = is_unused || (bounds ? bounds->lo >= lowest && bounds->hi < size : false);
  if (op.holds(fits)) return true;

  const bool is_counted = indices.source == Source::Counts;
  const bool is_fair =
      is_counted ? builder.fill() != Fill::Any : indices.source == Source::Offsets && builder.fill() == Fill::Zeros;
  if (is_fair && bounds && bounds->attained && !bounds->hi.involves(Role::Opaque)) return false;
  if (is_counted && builder.fill() == Fill::Ones) {
    builder.unwitnessed_if(!fits, {"its indices may outgrow an axis of size {}, depending on the data", {size}});
  }
  builder.program().trusts_indices = true;
  builder.program().counts_data |= indices.source != Source::Data;
  return true;
}

}  // namespace

void require_indices(Op& op, const Tensor& indices, Expr size, Expr lowest) {
  const Cond is_unused = is_empty(indices.dims).with_tags({});
  if (is_unused.is_true()) return;
  const std::optional<Extremes> bounds = extremes_of(op.workspace(), indices);
  if (indices.source != Source::Sizes && is_left_to_data(op, indices, bounds, size, lowest)) return;
  if (!bounds) return op.unsure_if(!is_unused, "the values of its indices could not be followed");

  const auto check = [&](Expr index, Cond is_valid) {
    const Message message{"index {} is out of range for an axis of size {}", {index, size}};
    if (!bounds->attained) return op.builder().require_if_provable(is_unused || is_valid, message);
    op.builder().require(is_unused || is_valid, Problem::IndexOutOfRange, message);
  };
  check(bounds->hi, bounds->hi < size);
  if (indices.source != Source::Offsets) check(bounds->lo, bounds->lo >= lowest);
}

}  // namespace shapeproof::ir
