// Factorizations of matrices, and what is read off them.
#include "../history/regularity.h"
#include "matrices.h"

namespace shapeproof::ir::aten {
namespace {

void output_vectors(Op& op, DType type, const Shape& batch, Expr length) {
  op.output(type, joined(batch, {length}), Strides::Contiguous);
}

void output_pivots(Op& op, const Shape& batch, Expr count, Extremes bounds) {
  op.output(Tensor{DType::Int32, joined(batch, {count}), {.bounds = bounds}, Source::Counts}, Strides::Contiguous);
}

void cholesky_factor(Op& op) {
  // The older operator returns before it looks at the shape.
  if (op.is("cholesky") && op.builder().branch(is_empty(op.self().dims)))
    return op.output(op.type(), op.self().dims, Strides::Contiguous);
  const Matrices a = square_matrices_of(op, op.self());
  require_positive_definite(op, op.self_id());
  output_matrices(op, op.type(), a.batch, a.rows, a.rows);
  output_error_codes(op, a.batch);
}

void ldl_factors(Op& op) {
  const Matrices a = square_matrices_of(op, op.self());
  require_invertible(op, op.self_id());
  output_matrices(op, op.type(), a.batch, a.rows, a.rows);
  output_pivots(op, a.batch, a.rows, {-a.rows, a.rows});
  output_error_codes(op, a.batch);
}

Matrices lu_operand(Op& op) {
  op.unsure_if(!op.flag("pivot"), "only a GPU factorizes without pivoting");
  return matrices_of(op, op.self());
}

void packed_lu_factors(Op& op) {
  const Matrices a = lu_operand(op);
  require_invertible(op, op.self_id());
  output_matrices(op, op.type(), a.batch, a.rows, a.columns);
  output_pivots(op, a.batch, op.least(a.rows, a.columns), {1, a.rows});
  output_error_codes(op, a.batch);
}

void output_lu(Op& op, const Matrices& a, bool has_permutation, bool has_triangles) {
  const Expr inner = op.least(a.rows, a.columns);
  const auto output_if = [&](bool is_wanted, Expr rows, Expr columns) {
    is_wanted ? output_matrices(op, op.type(), a.batch, rows, columns) : output_omitted(op, op.type());
  };
  output_if(has_permutation, a.rows, a.rows);
  output_if(has_triangles, a.rows, inner);
  output_if(has_triangles, inner, a.columns);
}

void lu_factors(Op& op) { output_lu(op, lu_operand(op), op.flag("pivot"), true); }

void unpack_lu(Op& op) {
  const Matrices a = matrices_of(op, op.self());
  if (op.flag("unpack_pivots")) {
    const Shape& given = op.tensor("LU_pivots").dims;
    const Shape expected = joined(a.batch, {op.least(a.rows, a.columns)});
    op.unsure_if(!are_same_shapes(given, expected),
                 "PyTorch does not check that the pivots fit the factors, and may read out of bounds");
    if (op.holds(are_same_shapes(given, expected))) require_pivots(op, op.id("LU_pivots"), a.rows);
  }
  output_lu(op, a, op.flag("unpack_pivots"), op.flag("unpack_data"));
}

void qr_factors(Op& op) {
  const Matrices a = matrices_of(op, op.self());
  std::string mode = op.text("mode");
  if (op.is("qr")) mode = op.flag("some") ? "reduced" : "complete";
  if (mode != "reduced" && mode != "complete" && mode != "r")
    op.fail(Problem::InvalidArgument, "the mode is '{}', and must be 'reduced', 'complete' or 'r'", mode);
  const Expr inner = mode == "complete" ? a.rows : op.least(a.rows, a.columns);
  mode == "r" ? output_omitted(op, op.type()) : output_matrices(op, op.type(), a.batch, a.rows, inner);
  output_matrices(op, op.type(), a.batch, inner, a.columns);
}

void householder_reflectors(Op& op) {
  const Matrices a = matrices_of(op, op.self());
  output_matrices(op, op.type(), a.batch, a.rows, a.columns);
  output_vectors(op, op.type(), a.batch, op.least(a.rows, a.columns));
}

/// The second argument has a scale for each reflector.
Expr reflector_count(Op& op, const Matrices& a) {
  const Tensor& scales = op.input(1, std::ssize(a.batch) + 1, "tau");
  op.require(are_same_shapes(part_of(scales.dims, 0, -1), a.batch), Problem::SizeMismatch,
             "tau {} and the reflectors {} have different batches", scales.dims, a.dims());
  return scales.dim(-1);
}

void product_of_reflectors(Op& op) {
  const Matrices a = matrices_of(op, op.self());
  const Expr count = reflector_count(op, a);
  op.require(a.rows >= a.columns, Problem::SizeMismatch, "the matrix is {} by {}, and must not be wider than tall",
             a.rows, a.columns);
  op.require(count <= a.columns, Problem::SizeMismatch, "tau has {} scales for {} reflectors", count, a.columns);
  output_matrices(op, op.type(), a.batch, a.rows, a.columns);
}

void apply_reflectors(Op& op) {
  const Matrices a = matrices_of(op, op.self());
  const Matrices other = matrices_of(op, op.tensor("input3"));
  op.equal(reflector_count(op, a), op.least(a.rows, a.columns), "tau has {} scales for {} reflectors");
  op.equal(a.rows, op.flag("left") ? other.rows : other.columns, "reflectors of length {} meet vectors of length {}");
  op.require(are_same_shapes(a.batch, other.batch), Problem::SizeMismatch, "the batches differ: {} and {}", a.batch,
             other.batch);
  output_matrices(op, op.type(), other.batch, other.rows, other.columns);
}

void singular_decomposition(Op& op) {
  const Matrices a = matrices_of(op, op.self());
  op.unsure_if(op.has("driver"), "only a GPU takes a driver");
  const Expr count = op.least(a.rows, a.columns);
  if (op.is("linalg_svdvals")) return output_vectors(op, as_real(op.type()), a.batch, count);
  const bool is_full = op.is("svd") ? !op.flag("some") || !op.flag("compute_uv") : op.flag("full_matrices");
  output_matrices(op, op.type(), a.batch, a.rows, is_full ? a.rows : count);
  output_vectors(op, as_real(op.type()), a.batch, count);
  // The older operator gives V, and the newer its transpose.
  const Expr vectors = is_full ? a.columns : count;
  output_matrices(op, op.type(), a.batch, op.is("svd") ? a.columns : vectors, op.is("svd") ? vectors : a.columns);
}

/// Only a Hermitian matrix, of which `UPLO` picks a triangle, is sure to have real eigenvalues.
void eigendecomposition(Op& op) {
  const Matrices a = square_matrices_of(op, op.self());
  const bool is_hermitian = op.has("UPLO");
  if (const std::string part = op.text("UPLO"); is_hermitian && (part.size() != 1 || part.find_first_of("LUlu") != 0))
    op.fail(Problem::InvalidArgument, "UPLO is '{}', and must be 'L' or 'U'", part);
  const DType type = is_hermitian ? op.type() : as_complex(op.type());
  output_vectors(op, is_hermitian ? as_real(type) : type, a.batch, a.rows);
  if (op.schema().results.size() > 1) output_matrices(op, type, a.batch, a.rows, a.rows);
}

void determinants(Op& op) {
  const Shape batch = square_matrices_of(op, op.self()).batch;
  op.output(op.type(), batch, Strides::Plain);
  if (op.is("linalg_slogdet")) op.output(as_real(op.type()), batch, Strides::Plain);
}

constexpr auto kDecompositions = std::to_array<Operator>({
    {"_lu_with_info", packed_lu_factors, {First, kNotLapack}},
    {"cholesky", cholesky_factor, {First, kNotLapack}},
    {"geqrf", householder_reflectors, {First, kNotLapack}},
    {"linalg_cholesky", cholesky_factor, {First, kNotLapack}},
    {"linalg_cholesky_ex", cholesky_factor, {First, kNotLapack}},
    {"linalg_det det", determinants, {First, kNotLapack}},
    {"linalg_eig", eigendecomposition, {First, kNotLapack}},
    {"linalg_eigh", eigendecomposition, {First, kNotLapack}},
    {"linalg_eigvals", eigendecomposition, {First, kNotLapack}},
    {"linalg_eigvalsh", eigendecomposition, {First, kNotLapack}},
    {"linalg_householder_product orgqr", product_of_reflectors, {Same, kNotLapack}},
    {"linalg_ldl_factor", ldl_factors, {First, kNotLapack}},
    {"linalg_ldl_factor_ex", ldl_factors, {First, kNotLapack}},
    {"linalg_lu", lu_factors, {First, kNotLapack}},
    {"linalg_lu_factor", packed_lu_factors, {First, kNotLapack}},
    {"linalg_lu_factor_ex", packed_lu_factors, {First, kNotLapack}},
    {"linalg_qr", qr_factors, {First, kNotLapack}},
    {"linalg_slogdet slogdet", determinants, {First, kNotLapack}},
    {"linalg_svd", singular_decomposition, {First, kNotLapack}},
    {"linalg_svdvals", singular_decomposition, {First, kNotLapack}},
    {"logdet", determinants, {First, kNotLapack}},
    {"lu_unpack", unpack_lu},
    {"ormqr", apply_reflectors, {Same, kNotLapack}},
    {"qr", qr_factors, {First, kNotLapack}},
    {"svd", singular_decomposition, {First, kNotLapack}},
});

}  // namespace

std::span<const Operator> decompositions_operators() { return kDecompositions; }

}  // namespace shapeproof::ir::aten
