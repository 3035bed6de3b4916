#include "families.h"

namespace shapeproof::ir::aten {

std::span<const OperatorFamily> operator_families() {
  static const auto families = std::to_array<OperatorFamily>({
      {"activations", activations_operators()},
      {"arithmetic", arithmetic_operators()},
      {"attention", attention_operators()},
      {"blending", blending_operators()},
      {"conversion", conversion_operators()},
      {"convolution", convolution_operators()},
      {"creation", creation_operators()},
      {"cumulative", cumulative_operators()},
      {"decompositions", decompositions_operators()},
      {"dropout", dropout_operators()},
      {"embeddings", embeddings_operators()},
      {"fourier", fourier_operators()},
      {"functions", functions_operators()},
      {"indexing", indexing_operators()},
      {"joining", joining_operators()},
      {"losses", losses_operators()},
      {"normalization", normalization_operators()},
      {"norms", norms_operators()},
      {"ordering", ordering_operators()},
      {"padding", padding_operators()},
      {"parallel", parallel_operators()},
      {"pooling", pooling_operators()},
      {"products", products_operators()},
      {"random", random_operators()},
      {"rearranging", rearranging_operators()},
      {"recurrent", recurrent_operators()},
      {"reductions", reductions_operators()},
      {"resampling", resampling_operators()},
      {"scattering", scattering_operators()},
      {"searching", searching_operators()},
      {"slicing", slicing_operators()},
      {"solvers", solvers_operators()},
      {"statistics", statistics_operators()},
      {"views", views_operators()},
  });
  return families;
}

}  // namespace shapeproof::ir::aten
