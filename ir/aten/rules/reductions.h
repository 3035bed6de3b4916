// What the operators that work along some axes share. They go by the arguments `dim` and `keepdim`.
#pragma once

#include "families.h"

namespace shapeproof::ir::aten {

/// What is left of the input's shape.
Shape reduced_shape(Op& op);
/// The same, for an operator that picks one element and so needs one.
Shape shape_of_picks(Op& op);
/// The length of the one axis that the call names, or else of the flattened input.
Expr lane_length(Op& op);

/// Outputs a contiguous tensor whose elements lie between the least and the greatest of the input's.
void output_within(Op& op, Shape dims, Elements elements);
/// Outputs where in its lane each element of the last output came from.
void output_origins(Op& op);

/// The value of every element of an integer tensor, if they are all the same.
std::optional<Expr> uniform_integer(Op& op, const Tensor& x);
/// The least and greatest of some terms, which count as 0 and 1 if they are booleans.
std::optional<Extremes> extremes_of_terms(Op& op, const Tensor& x);
/// The input as the operator adds it up, with its values only if those are integers before and after.
Tensor terms_of(Op& op);

}  // namespace shapeproof::ir::aten
