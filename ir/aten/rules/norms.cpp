// Norms of vectors and matrices, and the distances that they measure.
#include <format>

#include "elementwise.h"
#include "matrices.h"

namespace shapeproof::ir::aten {
namespace {

/// Nothing if it is no constant. Schemas call it `ord`, `p` or `pow`.
std::optional<double> order_of_norm(Op& op) {
  for (const Name name : {"ord", "p", "pow"}) {
    if (op.has(name)) return op.number(name);
  }
  return 2;
}

/// A norm may be asked for in a wider type, but in no other.
void check_norm_type(Op& op) {
  const DType given = op.self().type;
  const DType wanted = op.dtype().value_or(given);
  if (op.dtype()) op.refuse(given, kIntegral);
  if (is_complex(given) != is_complex(wanted) || promoted(given, wanted) != wanted)
    op.fail(Problem::TypeMismatch, "the norm of {} cannot be taken in {}", std::string(name_of(given)),
            std::string(name_of(wanted)));
}

/// What is left of a shape. Some orders pick the greatest or the least element, and so need one.
Shape shape_of_norms(Op& op, const Shape& dims, const std::vector<bool>& is_reduced, std::optional<double> order,
                     bool keeps) {
  Shape left;
  for (int64_t axis = 0; axis < std::ssize(dims); ++axis) {
    if (!is_reduced[axis] || keeps) left.push_back(is_reduced[axis] ? 1 : dims[axis]);
    if (!is_reduced[axis]) continue;
    if (!order) {
      op.unsure_if(dims[axis] == 0, "only some orders have a norm of no elements");
    } else if (*order < 0 || std::isinf(*order)) {
      op.require(dims[axis] > 0, Problem::InputTooSmall, "axis {} of {} is empty, and so has no norm of order {}", axis,
                 dims, std::format("{}", *order));
    }
  }
  return left;
}

void vector_norm(Op& op) {
  check_norm_type(op);
  const Tensor& x = op.self();
  op.output(op.type(), shape_of_norms(op, x.dims, op.axes("dim", x.rank()), order_of_norm(op), op.flag("keepdim")),
            Strides::Contiguous);
}

void legacy_norm(Op& op) {
  op.abandon_if(op.dtype() && is_complex(op.operand_type()),
                "this form of norm() is not modelled with a complex dtype");
  vector_norm(op);
}

void frobenius_norm(Op& op) {
  if (const Shape axes = op.integers("dim"); axes.size() > 2)
    op.fail(Problem::InvalidArgument, "it takes at most 2 axes, and gets {}", axes);
  vector_norm(op);
}

/// Checks the order of a matrix norm, and says whether that comes from the singular values.
bool is_spectral_order(Op& op, Expr rows, Expr columns) {
  if (op.is("nuclear_norm")) return true;
  if (op.kind("ord") == Kind::Text) {
    const std::string order = op.text("ord");
    if (order != "fro" && order != "nuc")
      op.fail(Problem::InvalidArgument, "a matrix has no norm of order '{}'", order);
    return order == "nuc";
  }
  const std::optional<double> stated = op.number("ord");
  op.abandon_if(!stated, "a matrix has norms of only a few orders, and this one is not known");
  const double order = stated.value_or(0);
  if (std::abs(order) != 1 && std::abs(order) != 2 && !std::isinf(order))
    op.fail(Problem::InvalidArgument, "a matrix has no norm of order {}", std::format("{}", order));
  // A negative order picks the least of the columns, of the singular values or of the rows.
  const Cond has_choice = (order == -1 || rows > 0) && (std::isinf(order) || columns > 0);
  op.require(order > 0 || has_choice, Problem::IndexOutOfRange, "a matrix of {} by {} has no norm of order {}", rows,
             columns, std::format("{}", order));
  return std::abs(order) == 2;
}

void matrix_norm(Op& op) {
  check_norm_type(op);
  const Tensor& x = op.self();
  matrices_of(op, x);
  const Shape stated = op.has("dim") ? op.integers("dim") : Shape{-2, -1};
  if (stated.size() != 2) op.fail(Problem::InvalidArgument, "the norm of a matrix needs 2 axes, and gets {}", stated);
  const std::vector<int64_t> axes = axes_among(op, x.dims, stated);
  if (is_spectral_order(op, x.dim(axes[0]), x.dim(axes[1]))) op.refuse(x.type, kHalves);
  std::vector<bool> is_reduced(x.rank());
  is_reduced[axes[0]] = is_reduced[axes[1]] = true;
  op.output(op.type(), shape_of_norms(op, x.dims, is_reduced, 2, op.flag("keepdim")), Strides::Contiguous);
}

void vector_or_matrix_norm(Op& op) {
  if (!op.has("dim") && !op.has("ord")) return vector_norm(op);
  const int64_t count = op.has("dim") ? std::ssize(op.integers("dim")) : op.self().rank();
  if (count != 1 && count != 2)
    op.fail(Problem::InvalidArgument, "the norm must be over 1 or 2 axes, and is over {} of {}", count, op.self().dims);
  op.kind("ord") == Kind::Text || (op.has("ord") && count == 2) ? matrix_norm(op) : vector_norm(op);
}

/// The shape that has one norm for each index of the axis `dim`.
Shape shape_of_slice_norms(Op& op) {
  const Tensor& x = op.self();
  std::vector<bool> is_reduced(x.rank(), true);
  is_reduced[axes_among(op, x.dims, {op.integer("dim")})[0]] = false;
  return shape_of_norms(op, x.dims, is_reduced, order_of_norm(op), true);
}

void norm_except_axis(Op& op) {
  const Tensor& x = op.self();
  if (op.builder().branch(op.integer("dim") == -1))
    return op.output(op.type(), shape_of_norms(op, x.dims, std::vector(x.rank(), true), order_of_norm(op), false),
                     Strides::Contiguous);
  Shape dims = shape_of_slice_norms(op);
  op.require(!is_empty(dims), Problem::ReshapeMismatch, "the axis that is kept of {} is empty", x.dims);
  op.output(op.type(), std::move(dims), Strides::Contiguous);
}

void limit_norms(Op& op) {
  const Tensor& x = op.tensor_of_least_rank("self", 2);
  if (const std::optional<Real> order = op.real("p")) {
    const Cond is_positive = order->known() ? Cond(op.number("p") > 0) : less(Real(0, Precision::Double), *order);
    op.require(is_positive, Problem::InvalidArgument, "the order of the norm must be positive");
  }
  require_within(op, "maxnorm", 0);
  shape_of_slice_norms(op);
  op.output(op.type(), x.dims, Strides::Contiguous);
}

/// The norm of a difference: of all of it for `dist`, and otherwise along the last axis.
void norm_of_difference(Op& op) {
  if (op.input(0).type == DType::Bool || op.input(1).type == DType::Bool)
    op.fail(Problem::TypeMismatch, "booleans cannot be subtracted; use ~ or ^");
  const Shape dims = op.broadcast_operands();
  std::vector<bool> is_reduced(dims.size(), op.is("dist"));
  if (!dims.empty()) is_reduced.back() = true;
  op.output(as_float(op.type()), shape_of_norms(op, dims, is_reduced, order_of_norm(op), op.flag("keepdim")),
            Strides::Contiguous);
}

void distances_between(Op& op) {
  const Matrices a = matrices_of(op, op.tensor("x1"));
  const Matrices b = matrices_of(op, op.tensor("x2"));
  require_within(op, "p", 0);
  require_within(op, "compute_mode", 0, 2);
  op.require(a.columns == b.columns, Problem::SizeMismatch,
             "points of {} coordinates meet points of {}, in shapes {} and {}", a.columns, b.columns, a.dims(),
             b.dims());
  op.output(op.type(), joined(op.broadcast(a.batch, b.batch), {a.rows, b.rows}), Strides::Contiguous);
}

void distances_among(Op& op) {
  const Expr points = op.tensor("self", 2).dim(0);
  require_within(op, "p", 0);
  op.output(op.type(), {floor_div(points * (points - 1), 2)}, Strides::Contiguous);
}

void cosine_between(Op& op) {
  const Shape dims = op.broadcast_operands();
  // Both are expanded first, so one without axes counts in full.
  const DType type = promoted(op.input(0).type, op.input(1).type);
  op.output(type, shape_of_norms(op, dims, op.axes("dim", std::ssize(dims)), 2, false), Strides::Contiguous);
}

constexpr auto kNorms = std::to_array<Operator>({
    {"cdist", distances_between, {Same, kNotFloats, kHalves}},
    {"cosine_similarity", cosine_between, {Common, kNotFloats}},
    {"dist", norm_of_difference, {ToReal, kIntegral}},
    {"frobenius_norm", frobenius_norm, {ToReal, kIntegral}},
    {"linalg_matrix_norm", matrix_norm, {ToReal, kIntegral}},
    {"linalg_norm", vector_or_matrix_norm, {ToReal, kIntegral}},
    {"linalg_vector_norm", vector_norm, {ToReal, kIntegral}},
    {"norm", legacy_norm, {ToReal, kIntegral}},
    {"norm_except_dim", norm_except_axis, {ToReal, kIntegral}},
    {"nuclear_norm", matrix_norm, {ToReal, kNotLapack}},
    {"pairwise_distance", norm_of_difference, {ToReal}},
    {"pdist", distances_among, {First, kNotFloats, kHalves}},
    {"renorm", limit_norms, {First, kIntegral}},
});

}  // namespace

std::span<const Operator> norms_operators() { return kNorms; }

}  // namespace shapeproof::ir::aten
