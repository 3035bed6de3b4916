// What the operators of linear algebra share. A matrix is the last two axes of a tensor, and the rest are its batch.
#pragma once

#include "axes.h"

namespace shapeproof::ir::aten {

/// LAPACK, and its counterparts on the GPU, take only floats and complex numbers of single or double precision.
constexpr TypeSet kNotLapack = kIntegral | kHalves;

struct Matrices {
  Shape batch;
  Expr rows;
  Expr columns;

  Shape dims() const { return joined(batch, {rows, columns}); }
};

Matrices matrices_of(Op& op, const Tensor& x);
Matrices square_matrices_of(Op& op, const Tensor& x);

/// Outputs a matrix for each of a batch. LAPACK writes them column by column.
void output_matrices(Op& op, DType type, const Shape& batch, Expr rows, Expr columns);
/// Outputs the tensor of shape [0] that stands for a result that was not asked for.
void output_omitted(Op& op, DType type);
/// Outputs LAPACK's error code for each of a batch, if the operator has the result `info`.
void output_error_codes(Op& op, const Shape& batch);

/// Requires the pivots of an LU factorization to be int32, and to name rows, counted from 1.
void require_pivots(Op& op, ValueId pivots, Expr rows);

}  // namespace shapeproof::ir::aten
