// Linear systems and inverses, and how well a matrix suits them.
#include <algorithm>
#include <cctype>
#include <cmath>

#include "../history/producers.h"
#include "../history/regularity.h"
#include "matrices.h"

namespace shapeproof::ir::aten {
namespace {

/// The X of AX = B or, with `left=False`, of XA = B.
Matrices unknowns_of(Op& op, const Matrices& a, const Matrices& b) {
  const bool is_left = !op.has("left") || op.flag("left");
  const Expr equations = is_left ? b.rows : b.columns;
  op.require(a.rows == equations, Problem::SizeMismatch,
             "{} equations meet a right-hand side of {}, in shapes {} and {}", a.rows, equations, a.dims(), b.dims());
  return {op.broadcast(a.batch, b.batch), is_left ? a.columns : b.rows, b.columns};
}

Matrices output_solution(Op& op, const Tensor& a, const Tensor& b) {
  const Matrices coefficients = square_matrices_of(op, a);
  Matrices x = unknowns_of(op, coefficients, matrices_of(op, b));
  op.output(op.type(), x.dims(), Strides::Unknown);
  return x;
}

/// NumPy's rule: one vector, or exactly one for each matrix.
bool holds_vectors(Op& op, const Tensor& a, const Tensor& b) {
  return b.rank() == 1 || op.builder().branch(are_same_shapes(part_of(a.dims, 0, -1), b.dims));
}

Matrices as_columns(const Tensor& b) { return {part_of(b.dims, 0, -1), b.dim(-1), 1}; }

void solve_system(Op& op) {
  const Matrices a = square_matrices_of(op, op.tensor("A"));
  const Tensor& b = op.tensor("B");
  if (holds_vectors(op, op.tensor("A"), b)) {
    if (!op.flag("left"))
      op.fail(Problem::InvalidArgument, "with left=False the right-hand side {} must hold matrices, and holds vectors",
              b.dims);
    op.output(op.type(), part_of(unknowns_of(op, a, as_columns(b)).dims(), 0, -1), Strides::Unknown);
  } else {
    output_solution(op, op.tensor("A"), b);
  }
  require_invertible(op, op.id("A"));
  output_error_codes(op, a.batch);
}

void solve_triangle(Op& op) { output_solution(op, op.self(), op.tensor("B")); }

void solve_triangle_and_copy(Op& op) {
  const Matrices x = output_solution(op, op.tensor("A"), op.self());
  if (!op.flag("unitriangular")) require_invertible(op, op.id("A"));
  output_matrices(op, op.type(), x.batch, x.rows, x.rows);
}

void solve_by_cholesky(Op& op) { output_solution(op, op.tensor("input2"), op.self()); }

void solve_by_lu(Op& op) {
  const bool is_older = op.is("lu_solve");
  const Tensor& factors = op.tensor(is_older ? "LU_data" : "LU");
  const Name pivots = is_older ? "LU_pivots" : "pivots";
  output_solution(op, factors, op.tensor(is_older ? "self" : "B"));
  op.expect_shape(pivots, part_of(factors.dims, 0, -1));
  const ValueId id = op.id(pivots);
  // With nothing to solve, the values are not read.
  if (op.tensor(pivots).type != DType::Int32 || !op.builder().branch(is_empty(op.last_output().dims)))
    require_pivots(op, id, factors.dim(-1));
}

void solve_by_ldl(Op& op) {
  const Tensor& factors = op.tensor("LD");
  const Tensor& pivots = op.tensor("pivots");
  output_solution(op, factors, op.tensor("B"));
  op.expect_shape("pivots", part_of(factors.dims, 0, -1));
  if (!kIntegers.has(pivots.type))
    op.fail(Problem::TypeMismatch, "the pivots must be integers, but are {}", std::string(name_of(pivots.type)));
  if (is_given(op.builder(), op.id("pivots"))) return;
  // A pivot is the number of a row, and negative in a block of two.
  const std::optional<Extremes> bounds = extremes_of(op.workspace(), pivots);
  const Expr rows = factors.dim(-1);
  const bool may_fit = bounds && !bounds->lo.is(0) && !bounds->hi.is(0);
  const Cond fit = may_fit ? bounds->lo >= -rows && bounds->hi <= rows : false;
  op.unsure_if(!fit && !is_empty(pivots.dims), "PyTorch does not check these pivots, and may write out of bounds");
}

std::string least_squares_driver(Op& op) {
  std::string driver = op.text("driver");
  std::ranges::transform(driver, driver.begin(), [](unsigned char letter) { return std::tolower(letter); });
  if (driver != "gels" && driver != "gelsy" && driver != "gelsd" && driver != "gelss")
    op.fail(Problem::InvalidArgument, "the driver is '{}', and must be 'gels', 'gelsy', 'gelsd' or 'gelss'", driver);
  return driver;
}

void least_squares(Op& op) {
  const Matrices a = matrices_of(op, op.self());
  const Tensor& b = op.tensor("b");
  const int64_t fewer = op.self().rank() - b.rank();
  if (fewer != 0 && fewer != 1)
    op.fail(Problem::RankMismatch, "the right-hand side {} must have as many axes as the matrix {}, or one fewer",
            b.dims, a.dims());
  const bool are_vectors = holds_vectors(op, op.self(), b);
  op.abandon_if(fewer == 1 && !are_vectors, "PyTorch takes this right-hand side now for vectors and now for matrices");
  const Matrices x = unknowns_of(op, a, are_vectors ? as_columns(b) : matrices_of(op, b));
  op.unsure_if(x.columns == 0, "only some drivers take a right-hand side without columns");
  op.output(op.type(), are_vectors ? part_of(x.dims(), 0, -1) : x.dims(), Strides::Unknown);

  // The shapes of the other results depend on the driver, and each device has a default of its own.
  if (!op.has("driver")) return;
  const std::string driver = least_squares_driver(op);
  const DType real = as_real(op.type());
  const bool has_residuals = driver != "gelsy" && op.builder().branch(a.rows > a.columns);
  const bool has_singular_values = driver == "gelsd" || driver == "gelss";
  // These give residuals only if the values have full rank.
  if (has_residuals && has_singular_values) return;
  op.output(real, has_residuals ? joined(x.batch, {x.columns}) : Shape{0}, Strides::Unknown);
  op.output(Tensor{DType::Int64, driver == "gels" ? Shape{0} : a.batch, {}, Source::Counts}, Strides::Contiguous);
  op.output(real, has_singular_values ? joined(a.batch, {op.least(a.rows, a.columns)}) : Shape{0}, Strides::Contiguous);
}

void invert_matrices(Op& op) {
  const Matrices a = square_matrices_of(op, op.self());
  require_invertible(op, op.self_id());
  output_matrices(op, op.type(), a.batch, a.rows, a.rows);
  output_error_codes(op, a.batch);
}

/// The input of an operator that drops small singular values. A tensor of tolerances may widen its batch.
Matrices thresholded_matrices(Op& op) {
  Matrices a = matrices_of(op, op.self());
  const Cond has_no_elements = is_empty(op.self().dims);
  if (op.flag("hermitian"))
    op.require(has_no_elements || a.rows == a.columns, Problem::SizeMismatch,
               "the matrix is {} by {}, and must be square", a.rows, a.columns);
  for (const Name name : {"atol", "rtol", "rcond", "tol"}) {
    if (!op.has(name) || op.kind(name) != Kind::Tensor) continue;
    const Tensor& tolerance = op.tensor(name);
    op.refuse(tolerance.type, kComplex);
    if (!op.builder().branch(has_no_elements)) a.batch = op.broadcast(a.batch, tolerance.dims);
  }
  return a;
}

void pseudoinverse(Op& op) {
  const Matrices a = thresholded_matrices(op);
  output_matrices(op, op.type(), a.batch, a.columns, a.rows);
}

void rank_of_matrices(Op& op) {
  const Matrices a = thresholded_matrices(op);
  op.output(Tensor{DType::Int64, a.batch, {.bounds = Extremes{0, op.least(a.rows, a.columns)}}, Source::Counts},
            Strides::Contiguous);
}

void condition_number(Op& op) {
  const Matrices a = matrices_of(op, op.self());
  const bool is_named = op.kind("p") == Kind::Text;
  const std::optional<double> order = is_named || !op.has("p") ? 2 : op.number("p");
  op.abandon_if(!order, "a matrix has norms of only a few orders, and this one is not known");
  const double size = std::abs(order.value_or(0));
  if (is_named ? op.text("p") != "fro" && op.text("p") != "nuc" : size != 1 && size != 2 && !std::isinf(size))
    op.fail(Problem::InvalidArgument, "the order must be 'fro', 'nuc', or plus or minus 1, 2 or inf");
  // The other orders need the inverse.
  if (is_named || (size != 2 && !op.builder().branch(is_empty(a.dims())))) square_matrices_of(op, op.self());
  op.output(as_real(op.type()), a.batch, Strides::Plain);
}

void invert_tensor(Op& op) {
  const Tensor& x = op.self();
  const Expr stated = op.integer("ind");
  op.require(stated > 0 && stated <= x.rank(), Problem::InvalidArgument,
             "ind is {}, and must be between 1 and the rank of {}", stated, x.dims);
  const Shape rows = part_of(x.dims, 0, op.builder().fix(stated));
  const Shape columns = part_of(x.dims, std::ssize(rows));
  op.require(product(rows) == product(columns), Problem::SizeMismatch, "the axes {} and {} must hold as many elements",
             rows, columns);
  require_invertible(op, op.self_id());
  op.output(op.type(), joined(columns, rows), Strides::Unknown);
}

void solve_tensor(Op& op) {
  const Tensor& a = op.self();
  const Tensor& b = op.tensor("other");
  const std::vector<int64_t> moved = axes_among(op, a.dims, op.has("dims") ? op.integers("dims") : Shape{});
  Shape dims = without_axes(a.dims, moved);
  for (const int64_t axis : moved) dims.push_back(a.dim(axis));
  if (b.rank() > a.rank())
    op.fail(Problem::RankMismatch, "the right-hand side {} has more axes than the coefficients {}", b.dims, a.dims);
  Shape unknowns = part_of(dims, b.rank());
  op.require(product(unknowns) == b.size() && a.size() == b.size() * b.size(), Problem::SizeMismatch,
             "the coefficients {} are no square system for a right-hand side of {}", dims, b.dims);
  require_invertible(op, op.self_id());
  op.output(op.type(), std::move(unknowns), Strides::Unknown);
}

constexpr auto kSolvers = std::to_array<Operator>({
    {"cholesky_inverse", invert_matrices, {First, kNotLapack}},
    {"cholesky_solve", solve_by_cholesky, {Same, kNotLapack}},
    {"linalg_cond", condition_number, {First, kNotLapack}},
    {"linalg_inv inverse", invert_matrices, {First, kNotLapack}},
    {"linalg_inv_ex", invert_matrices, {First, kNotLapack}},
    {"linalg_ldl_solve", solve_by_ldl, {Same, kNotLapack}},
    {"linalg_lstsq", least_squares, {Same, kNotLapack}},
    {"linalg_lu_solve", solve_by_lu, {Same, kNotLapack}},
    {"linalg_matrix_rank", rank_of_matrices, {First, kNotLapack}},
    {"linalg_pinv pinverse", pseudoinverse, {First, kNotLapack}},
    {"linalg_solve", solve_system, {Same, kNotLapack}},
    {"linalg_solve_ex", solve_system, {Same, kNotLapack}},
    {"linalg_solve_triangular", solve_triangle, {First, kNotLapack}},
    {"linalg_tensorinv", invert_tensor, {First, kNotLapack}},
    {"linalg_tensorsolve", solve_tensor, {Same, kNotLapack}},
    {"lu_solve", solve_by_lu, {Same, kNotLapack}},
    {"triangular_solve", solve_triangle_and_copy, {Same, kNotLapack}},
});

}  // namespace

std::span<const Operator> solvers_operators() { return kSolvers; }

}  // namespace shapeproof::ir::aten
