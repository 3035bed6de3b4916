// Products of vectors, matrices and tensors, and powers of matrices.
#include <algorithm>
#include <cctype>

#include "../history/regularity.h"
#include "matrices.h"

namespace shapeproof::ir::aten {
namespace {

/// No BLAS takes booleans, and only the CPU has kernels for integers.
constexpr Types kBlas{Same, kBool, kIntegers};

void output_product(Op& op, Shape dims) {
  op.abandon_if(op.has("out_dtype"), "only some kernels take an out_dtype");
  op.output(op.type(), std::move(dims), Strides::Contiguous);
}

void any_product(Op& op) { output_product(op, matmul_shape(op, op.self().dims, op.tensor("other").dims)); }

/// Of the last two tensor arguments, which must have these ranks. Their batches do not broadcast.
template <int64_t kLeft, int64_t kRight>
Shape ranked_product_shape(Op& op) {
  std::vector<size_t> factors;
  for (size_t input = 0; input < op.input_count(); ++input) {
    if (op.parameter_of_input(input).kind == Kind::Tensor) factors.push_back(input);
  }
  const Tensor& a = op.input(factors.at(factors.size() - 2), kLeft, "the first operand");
  const Tensor& b = op.input(factors.back(), kRight, "the second operand");
  if (kLeft == 3) op.equal(a.dim(0), b.dim(0), "the batches differ: {} and {}");
  return matmul_shape(op, a.dims, b.dims);
}

template <int64_t kLeft, int64_t kRight>
void ranked_product(Op& op) {
  output_product(op, ranked_product_shape<kLeft, kRight>(op));
}

/// The input must broadcast to the product, and not the other way.
Shape with_input_added(Op& op, Shape dims) {
  op.require_broadcasts_to(op.self().dims, dims, "what is added to the product");
  return dims;
}

template <int64_t kRank>
void add_matrix_product(Op& op) {
  output_product(op, with_input_added(op, ranked_product_shape<kRank, kRank>(op)));
}

void add_summed_products(Op& op) {
  const Shape dims = with_input_added(op, part_of(ranked_product_shape<3, 3>(op), 1));
  op.abandon_if(op.is_in_place() && !are_same_shapes(op.self().dims, dims),
                "a call in place that resizes its tensor is not modelled");
  output_product(op, dims);
}

void add_matrix_times_vector(Op& op) {
  const Shape dims = ranked_product_shape<2, 1>(op);
  const Tensor& matrix = op.tensor("mat");
  op.abandon_if(op.self().type != matrix.type, "adding another type to this product is not modelled");
  op.same_type(matrix.type, op.tensor("vec").type);
  // An empty matrix leaves the input as it is.
  op.abandon_if(is_empty(matrix.dims) && !are_same_shapes(op.self().dims, dims),
                "what PyTorch does here with an empty matrix depends on the kernel");
  output_product(op, with_input_added(op, dims));
}

void outer_product(Op& op) {
  const Tensor& a = op.input(0, 1, "the first operand");
  const Tensor& b = op.input(1, 1, "the second operand");
  if (op.type() != DType::Int64) return output_product(op, {a.dim(0), b.dim(0)});
  const Tensor column = reshaped(op, cast_to(op, a, op.type()), {a.dim(0), 1});
  op.output(combined(op, Binary::Multiply, column, cast_to(op, b, op.type())), Strides::Contiguous);
}

void add_outer_product(Op& op) {
  const Shape dims = with_input_added(op, {op.tensor("vec1", 1).dim(0), op.tensor("vec2", 1).dim(0)});
  // The input is expanded first, so it counts in full even without axes.
  const DType type = promoted(op.self().type, op.promoted_type({"vec1", "vec2"}));
  for (const Name name : {"alpha", "beta"}) {
    const DType given = op.tensor(name).type;
    if (given == DType::Bool ? type != DType::Bool : is_integral(type) && !is_integral(given))
      op.fail(Problem::TypeMismatch, "{} is {}, which does not suit a result of type {}", std::string(name),
              std::string(name_of(given)), std::string(name_of(type)));
  }
  op.output(type, dims, Strides::Plain);
}

void inner_product(Op& op) {
  const Tensor& a = op.self();
  const Tensor& b = op.tensor("other");
  if (a.rank() == 0 || b.rank() == 0) return op.output(op.type(), op.broadcast_operands(), Strides::Elementwise);
  op.doubt(op.same_type(a.type, b.type), kIntegral);
  op.require(a.dim(-1) == b.dim(-1), Problem::SizeMismatch, "inner sizes differ: {} and {}, in shapes {} and {}",
             a.dim(-1), b.dim(-1), a.dims, b.dims);
  output_product(op, joined(part_of(a.dims, 0, -1), part_of(b.dims, 0, -1)));
}

void dot_along_axis(Op& op) {
  if (op.input(0).rank() == 1 && op.input(1).rank() == 1) return ranked_product<1, 1>(op);
  const Shape dims = op.broadcast_operands();
  output_product(op, without_axes(dims, {op.axis("dim", std::ssize(dims))}));
}

void contract_axes(Op& op) {
  const Tensor& a = op.self();
  const Tensor& b = op.tensor("other");
  const std::vector<int64_t> left = axes_among(op, a.dims, op.integers("dims_self"));
  const std::vector<int64_t> right = axes_among(op, b.dims, op.integers("dims_other"));
  if (left.size() != right.size())
    op.fail(Problem::InvalidArgument, "{} axes cannot be contracted with {}", std::ssize(left), std::ssize(right));
  for (size_t pair = 0; pair < left.size(); ++pair) {
    const Expr p = a.dim(left[pair]);
    const Expr q = b.dim(right[pair]);
    op.require(p == q || p == 1 || q == 1, Problem::SizeMismatch, "inner sizes differ: {} and {}, in shapes {} and {}",
               p, q, a.dims, b.dims);
  }
  output_product(op, joined(without_axes(a.dims, left), without_axes(b.dims, right)));
}

void kronecker_product(Op& op) {
  const Tensor& a = op.self();
  const Tensor& b = op.tensor("other");
  op.unsure_if(a.may_be_strided || b.may_be_strided, "it fails for some layouts that are not contiguous");
  Shape dims(std::max(a.rank(), b.rank()), 1);
  for (const Tensor* factor : {&a, &b}) {
    for (int64_t back = 1; back <= factor->rank(); ++back) dims.end()[-back] = dims.end()[-back] * factor->dim(-back);
  }
  op.output(promoted(a.type, b.type), std::move(dims), Strides::Plain);
}

int64_t first_axis_of_three(Op& op, const Tensor& x) {
  for (int64_t axis = 0; axis < x.rank(); ++axis) {
    if (op.builder().branch(x.dim(axis) == 3)) return axis;
  }
  op.fail(Problem::SizeMismatch, "a cross product needs an axis of size 3, and {} has none", x.dims);
}

void cross_product(Op& op) {
  const Tensor& a = op.self();
  const Tensor& b = op.tensor("other", a.rank());
  const int64_t axis = op.has("dim") ? axes_among(op, a.dims, {op.integer("dim")})[0] : first_axis_of_three(op, a);
  op.require(a.dim(axis) == 3 && b.dim(axis) == 3, Problem::SizeMismatch,
             "a cross product needs size 3 on axis {}, in shapes {} and {}", axis, a.dims, b.dims);
  output_product(op, op.broadcast_operands());
}

/// `multi_dot` also takes a vector at either end.
void chained_product(Op& op) {
  const bool takes_vectors = op.is("linalg_multi_dot");
  const std::vector<const Tensor*> factors = op.tensors(takes_vectors ? "tensors" : "matrices");
  const int64_t least = takes_vectors ? 2 : 1;
  if (std::ssize(factors) < least)
    op.fail(Problem::InvalidArgument, "it needs {} or more factors, and gets {}", least, std::ssize(factors));
  Shape dims;
  for (size_t next = 0; next < factors.size(); ++next) {
    const Tensor& factor = *factors[next];
    const bool may_be_vector = takes_vectors && (next == 0 || next + 1 == factors.size());
    if (factor.rank() != 2 && (factor.rank() != 1 || !may_be_vector))
      op.fail(Problem::RankMismatch, "factor {} must be a matrix, but has shape {}", static_cast<int64_t>(next),
              factor.dims);
    dims = next == 0 ? factor.dims : matmul_shape(op, dims, factor.dims);
  }
  op.output(op.type(), std::move(dims), factors.size() > 1 ? Strides::Contiguous : Strides::Plain);
}

void linear_layer(Op& op) {
  const Tensor& x = op.tensor_of_least_rank("input", 1);
  const Tensor& weight = op.tensor("weight");
  if (weight.rank() != 1) op.tensor("weight", 2);
  op.require(x.dim(-1) == weight.dim(-1), Problem::SizeMismatch,
             "the input {} gives {} features to a layer that takes {}", x.dims, x.dim(-1), weight.dim(-1));
  Shape dims = joined(part_of(x.dims, 0, -1), part_of(weight.dims, 0, -1));
  if (op.has("bias")) {
    const Tensor& bias = op.tensor("bias");
    // A matrix always goes to one kernel. Other inputs do so only in some layouts.
    const bool is_usual = bias.rank() <= 1 && bias.type == weight.type;
    op.abandon_if(weight.rank() == 1 || (!is_usual && x.rank() != 2),
                  "what PyTorch does with a bias of this kind depends on the kernel");
    op.require_broadcasts_to(bias.dims, dims, "the bias");
    op.same_type(weight.type, bias.type);
  }
  op.same_type(x.type, weight.type);
  output_product(op, std::move(dims));
}

void bilinear_layer(Op& op) {
  const Tensor& a = op.tensor_of_least_rank("input1", 1);
  const Tensor& b = op.tensor("input2", a.rank());
  if (op.tensor("weight").rank() != 3) op.abandon_if_empty(a.dims);
  const Tensor& weight = op.tensor("weight", 3);
  const Shape batch = part_of(a.dims, 0, -1);
  op.require(are_same_shapes(batch, part_of(b.dims, 0, -1)), Problem::SizeMismatch,
             "the inputs {} and {} have different batches", a.dims, b.dims);
  for (const auto& [x, features] : {std::pair(&a, weight.dim(1)), std::pair(&b, weight.dim(2))}) {
    op.require(x->dim(-1) == features, Problem::SizeMismatch, "the input {} gives {} features to a layer that takes {}",
               x->dims, x->dim(-1), features);
    op.require(features > 0, Problem::ReshapeMismatch, "the input {} has no features", x->dims);
  }
  op.abandon_if(op.has("bias") && op.tensor("bias").rank() > 1, "a bias of several axes is not modelled here");
  op.expect_shape("bias", {weight.dim(0)});
  op.output(op.type(), joined(batch, {weight.dim(0)}), Strides::Plain);
}

/// Whether the result of an equation may lack an axis of its operands.
bool may_sum(std::string_view equation) {
  const size_t arrow = equation.find("->");
  return std::ranges::any_of(equation.substr(0, arrow), [&](char letter) {
    const bool is_letter = std::isalpha(static_cast<unsigned char>(letter)) != 0;
    if (arrow == std::string_view::npos) return is_letter && std::ranges::count(equation, letter) > 1;
    return (is_letter || letter == '.') && equation.find(letter, arrow) == std::string_view::npos;
  });
}

void einstein_sum(Op& op) {
  const std::string equation = op.text("equation");
  const bool sums = may_sum(equation);
  std::vector<Shape> shapes;
  DType type = DType::Bool;
  for (const Tensor* operand : op.tensors("tensors")) {
    shapes.push_back(operand->dims);
    type = promoted(type, operand->type);
  }
  Shape dims = einsum_shape(op, equation, shapes);
  // A sum over an axis that one operand lacks, or has once, promotes. Any other is a product of matrices.
  for (const Tensor* operand : op.tensors("tensors"))
    op.abandon_if(sums && operand->type != type, "whether a sum takes mixed types depends on the sizes");
  op.abandon_if(sums && is_integral(type) && type != DType::Int64, "the type of the result depends on the sizes");
  if (sums && shapes.size() > 1) op.doubt(type, kIntegers);
  const bool is_view = !sums && shapes.size() == 1;
  op.output(Tensor{type, std::move(dims), {}, is_integral(type) ? Source::Sizes : Source::Data},
            {.source = is_view ? op.self_id() : kAbsent});
}

void trace_of_matrix(Op& op) {
  op.tensor("self", 2);
  output_product(op, {});
}

void power_of_matrices(Op& op) {
  const Matrices a = square_matrices_of(op, op.self());
  const Expr exponent = op.integer("n");
  if (op.builder().branch(exponent < 0)) {
    op.refuse(op.type(), kNotLapack);
    require_invertible(op, op.self_id());
    return output_matrices(op, op.type(), a.batch, a.rows, a.rows);
  }
  if (is_integral(op.type()) && op.builder().branch(exponent > 1)) {
    op.refuse(op.type(), kBlas.refused);
    op.doubt(op.type(), kBlas.doubted);
  }
  output_product(op, a.dims());
}

void exponential_of_matrices(Op& op) {
  op.output(op.type(), square_matrices_of(op, op.self()).dims(), Strides::Unknown);
}

void vandermonde_matrix(Op& op) {
  const bool is_older = op.is("vander");
  const Tensor& x = is_older ? op.tensor("x", 1) : op.self();
  const Shape rows = x.rank() > 0 ? x.dims : Shape{1};
  const Expr columns = op.has("N") ? op.integer("N") : rows.back();
  const int64_t least = is_older ? 0 : 2;
  op.require(columns >= least, Problem::InvalidArgument, "the number of powers is {}, and must be {} or more", columns,
             least);
  op.output(op.type(), joined(rows, {columns}), Strides::Plain);
}

constexpr auto kProducts = std::to_array<Operator>({
    {"addbmm", add_summed_products, kBlas},
    {"addmm", add_matrix_product<2>, kBlas},
    {"addmv", add_matrix_times_vector, {First, kNone, kIntegral}},
    {"addr", add_outer_product},
    {"baddbmm", add_matrix_product<3>, kBlas},
    {"bilinear", bilinear_layer, {Same, kNone, kIntegral}},
    {"bmm", ranked_product<3, 3>, kBlas},
    {"chain_matmul", chained_product, {Same, kNone, kIntegral}},
    {"cross", cross_product, {Same, kBool}},
    {"dot", ranked_product<1, 1>, kBlas},
    {"einsum", einstein_sum, {}, View},
    {"inner", inner_product, {Common}},
    {"kron", kronecker_product},
    {"linalg_cross", cross_product, {Same, kBool}},
    {"linalg_matrix_exp matrix_exp", exponential_of_matrices, {First, kIntegral}},
    {"linalg_matrix_power matrix_power", power_of_matrices},
    {"linalg_multi_dot", chained_product, kBlas},
    {"linalg_vander", vandermonde_matrix, {ToInt64, kBool | kHalves}},
    {"linalg_vecdot", dot_along_axis, {Same, kIntegral}},
    {"linear", linear_layer, {First, kBool, kIntegers}},
    {"matmul linalg_matmul", any_product, kBlas},
    {"mm", ranked_product<2, 2>, kBlas},
    {"mv", ranked_product<2, 1>, kBlas},
    {"outer ger", outer_product, {Common}},
    {"tensordot", contract_axes, {Same, kNone, kIntegral}},
    {"trace", trace_of_matrix, {ToInt64, kNone, kBool | kHalves}},
    {"vander", vandermonde_matrix, {ToInt64}},
    {"vdot", ranked_product<1, 1>, kBlas},
});

}  // namespace

std::span<const Operator> products_operators() { return kProducts; }

}  // namespace shapeproof::ir::aten
