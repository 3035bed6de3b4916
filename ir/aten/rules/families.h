// Each family of operators is a file in this folder, which ends in its rows.
#pragma once

#include "../op.h"

namespace shapeproof::ir::aten {

// So that a row reads as a line.
using enum Promotion;
using enum Memory;

std::span<const Operator> activations_operators();
std::span<const Operator> arithmetic_operators();
std::span<const Operator> attention_operators();
std::span<const Operator> blending_operators();
std::span<const Operator> conversion_operators();
std::span<const Operator> convolution_operators();
std::span<const Operator> creation_operators();
std::span<const Operator> cumulative_operators();
std::span<const Operator> decompositions_operators();
std::span<const Operator> dropout_operators();
std::span<const Operator> embeddings_operators();
std::span<const Operator> fourier_operators();
std::span<const Operator> functions_operators();
std::span<const Operator> indexing_operators();
std::span<const Operator> joining_operators();
std::span<const Operator> losses_operators();
std::span<const Operator> normalization_operators();
std::span<const Operator> norms_operators();
std::span<const Operator> ordering_operators();
std::span<const Operator> padding_operators();
std::span<const Operator> parallel_operators();
std::span<const Operator> pooling_operators();
std::span<const Operator> products_operators();
std::span<const Operator> random_operators();
std::span<const Operator> rearranging_operators();
std::span<const Operator> recurrent_operators();
std::span<const Operator> reductions_operators();
std::span<const Operator> resampling_operators();
std::span<const Operator> scattering_operators();
std::span<const Operator> searching_operators();
std::span<const Operator> slicing_operators();
std::span<const Operator> solvers_operators();
std::span<const Operator> statistics_operators();
std::span<const Operator> views_operators();

}  // namespace shapeproof::ir::aten
