#include "matrices.h"

#include "../history/producers.h"

namespace shapeproof::ir::aten {

Matrices matrices_of(Op& op, const Tensor& x) {
  if (x.rank() < 2)
    op.fail(Problem::RankMismatch, "it needs a matrix or a batch of them, and gets the shape {}", x.dims);
  return {part_of(x.dims, 0, -2), x.dim(-2), x.dim(-1)};
}

Matrices square_matrices_of(Op& op, const Tensor& x) {
  Matrices found = matrices_of(op, x);
  found.rows = found.columns = op.equal(found.rows, found.columns, "the matrix is {} by {}, and must be square");
  return found;
}

void output_matrices(Op& op, DType type, const Shape& batch, Expr rows, Expr columns) {
  op.output(type, joined(batch, {rows, columns}), Strides::Unknown);
}

void output_omitted(Op& op, DType type) { op.output(type, {0}, Strides::Contiguous); }

void output_error_codes(Op& op, const Shape& batch) {
  if (op.schema().results.back().name == "info")
    op.output(Tensor{DType::Int32, batch, {}, Source::Counts}, Strides::Contiguous);
}

void require_pivots(Op& op, ValueId pivots, Expr rows) {
  const Tensor& x = op.tensor_at(pivots);
  if (x.type != DType::Int32)
    op.fail(Problem::TypeMismatch, "the pivots must be int32, but are {}", std::string(name_of(x.type)));
  if (is_given(op.builder(), pivots)) return;
  const std::optional<Extremes> bounds = extremes_of(op.workspace(), x);
  const Cond fit = is_empty(x.dims) || (bounds ? bounds->lo >= 1 && bounds->hi <= rows : false);
  if (!bounds || !bounds->attained) return op.unsure_if(!fit, "it fails unless each pivot is the number of a row");
  op.require(fit, Problem::InvalidArgument, "the pivots are {} to {}, and the rows are numbered from 1 to {}",
             bounds->lo, bounds->hi, rows);
}

}  // namespace shapeproof::ir::aten
