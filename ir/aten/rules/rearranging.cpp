// Operators that copy a tensor's elements to other places: reversed, repeated, or on one side of a diagonal.
#include <algorithm>

#include "indices.h"
#include "slicing.h"

namespace shapeproof::ir::aten {
namespace {

/// Keeps the extremes of the input, of which each element is still there.
void output_copies(Op& op, Shape dims, Elements elements, Strides strides) {
  const Tensor& x = op.self();
  op.output_as_is({x.type, std::move(dims), {.bounds = extremes_of(op.workspace(), x)}, x.source},
                  {op.self_id(), elements, strides});
}

/// For a result with some elements of the input, and perhaps zeros.
Tensor with_zeros(Op& op, Shape dims) {
  Tensor result{op.type(), std::move(dims)};
  if (const std::optional<Extremes> bounds = extremes_of(op.workspace(), op.self()))
    result.contents.bounds = {min(bounds->lo, 0), max(bounds->hi, 0)};
  return result;
}

template <int kLeastRank>
void flip_axes(Op& op) {
  const Tensor& x = op.tensor_of_least_rank("self", kLeastRank);
  const std::vector<bool> is_listed = op.axes("dims", x.rank());
  output_copies(op, x.dims, Elements::Moved, Strides::Dense);
  const bool is_flipped = x.rank() == 1 && is_listed[0] && (!op.has("dims") || !op.integers("dims").empty());
  if (is_flipped && !x.contents.elements.empty())
    op.last_output().contents.elements.assign(x.contents.elements.rbegin(), x.contents.elements.rend());
}

void roll_axes(Op& op) {
  const Tensor& x = op.self();
  const Shape shifts = op.integers("shifts");
  const Shape axes = op.integers("dims");
  if (shifts.size() != std::max<size_t>(axes.size(), 1))
    op.fail(Problem::InvalidArgument, "the shifts {} do not fit the axes {}", shifts, axes);
  for (const Expr axis : axes) {
    op.require((axis >= -x.rank() && axis < x.rank()) || is_empty(x.dims).with_tags({}), Problem::IndexOutOfRange,
               "there is no axis {} in the shape {}", axis, x.dims);
  }
  output_copies(op, x.dims, Elements::Moved, axes.empty() ? Strides::Contiguous : Strides::FormatOrDense);
}

void rotate_quarters(Op& op) {
  Shape dims = op.tensor_of_least_rank("self", 2).dims;
  const Shape axes = op.integers("dims");
  if (axes.size() != 2) op.fail(Problem::InvalidArgument, "a rotation needs two axes, and gets {}", axes);
  op.axes("dims", std::ssize(dims));
  const int64_t turns = op.builder().fix(floor_mod(op.integer("k"), 4));
  if (turns % 2 != 0) std::swap(dims[op.axis(axes[0], std::ssize(dims))], dims[op.axis(axes[1], std::ssize(dims))]);
  constexpr std::array kByTurns{Strides::Contiguous, Strides::Unknown, Strides::Dense, Strides::Unknown};
  output_copies(op, std::move(dims), Elements::Moved, kByTurns.at(turns));
}

void repeat_whole(Op& op) {
  const Tensor& x = op.self();
  const Shape repeats = op.integers(op.is("tile") ? "dims" : "repeats");
  Shape dims = repeats;
  if (op.is("tile") && dims.size() < x.dims.size()) dims.insert(dims.begin(), x.dims.size() - dims.size(), 1);
  const int64_t added = std::ssize(dims) - x.rank();
  if (added < 0) op.fail(Problem::RankMismatch, "the repeats {} do not fit the shape {}", repeats, x.dims);
  for (int64_t axis = 0; axis < std::ssize(dims); ++axis) {
    if (axis >= added) dims[axis] = dims[axis] * x.dim(axis - added);
    op.require(dims[axis] >= 0, Problem::InvalidArgument, "the repeats {} give the negative size {}", repeats,
               dims[axis]);
  }
  output_copies(op, std::move(dims), Elements::Repeated, Strides::Contiguous);
}

/// The sum of the counts for `length` elements, which must not be negative.
Expr total_of_repeats(Op& op, Expr length) {
  const Tensor& repeats = op.tensor("repeats");
  if (repeats.type != DType::Int64 && repeats.type != DType::Int32)
    op.fail(Problem::TypeMismatch, "the repeats must be integers, but are {}", std::string(name_of(repeats.type)));
  const std::optional<Extremes> counts = extremes_of(op.workspace(), repeats);
  const Cond is_unused = op.kind("repeats") == Kind::Tensor && (length == 0).with_tags({});
  if (counts && counts->attained && repeats.source == Source::Sizes) {
    op.require(is_unused || counts->lo >= 0, Problem::InvalidArgument, "cannot repeat an element {} times", counts->lo);
  } else if (counts && repeats.source == Source::Sizes) {
    op.unsure_if(!is_unused && counts->lo < 0, "it fails if a count is negative");
  }
  if (const std::optional<Scalar> each = uniform_value(op.workspace(), repeats)) return length * std::get<Expr>(*each);
  if (repeats.contents.elements.empty()) return op.data_dependent_size();
  Expr total = 0;
  for (const Scalar& count : repeats.contents.elements) total = total + std::get<Expr>(count);
  return total;
}

void repeat_each(Op& op) {
  const Tensor& repeats = op.tensor("repeats");
  // Without an input, it repeats the positions.
  const int64_t least_rank = op.has("dim") ? 1 : 0;
  const Tensor& x = op.has("self") ? op.tensor_of_least_rank("self", least_rank) : op.tensor("repeats", 1);
  Shape dims = op.has("dim") ? x.dims : Shape{x.size()};
  const int64_t axis = op.has("dim") ? op.axis("dim", std::ssize(dims)) : 0;
  const Expr length = dims[axis];
  if (repeats.rank() > 1) op.fail(Problem::RankMismatch, "the repeats have shape {}, and must be a list", repeats.dims);
  op.require_broadcasts_to(repeats.dims, {length}, "the repeats");
  dims[axis] = total_of_repeats(op, length);
  if (op.has("output_size") && (op.kind("repeats") != Kind::Tensor || op.builder().branch(length > 0)))
    dims[axis] = op.equal(op.integer("output_size"), dims[axis], "the output size is {}, but the repeats add up to {}");
  if (!op.has("self"))
    return op.output_as_is({repeats.type, dims, {.bounds = Extremes{0, length - 1}}, Source::Counts},
                           {.strides = Strides::Contiguous});
  const bool is_uniform = uniform_value(op.workspace(), repeats).has_value();
  output_copies(op, std::move(dims), is_uniform ? Elements::Repeated : Elements::Picked, Strides::Contiguous);
  if (is_uniform) return;
  op.last_output().source = source_of_picked(op);
  if (std::optional<Extremes>& bounds = op.last_output().contents.bounds) bounds->attained = false;
}

void keep_triangle(Op& op) {
  const Tensor& x = op.tensor_of_least_rank("self", 2);
  op.output(with_zeros(op, x.dims), {op.self_id(), Elements::WithinOrZero, Strides::Contiguous});
  if (!is_integral(x.type) || !has_values(x)) return;
  const Expr offset = op.integer("diagonal");
  Contents exact = tabulate(op.workspace(), x.dims, [&](const Coordinates& at) -> std::optional<Scalar> {
    const std::optional<Scalar> element = element_at(op.workspace(), x, at);
    if (!element) return std::nullopt;
    const Expr above = at.back() - at[at.size() - 2];
    return select(op.is("tril") ? above <= offset : above >= offset, std::get<Expr>(*element), 0);
  });
  exact.bounds = op.last_output().contents.bounds;
  op.last_output().contents = std::move(exact);
}

void output_on_diagonal(Op& op, const Shape& vectors, Expr offset, Expr first, Expr second) {
  const int64_t rank = std::ssize(vectors) + 1;
  const auto [a, b] = distinct_axes(op, first, second, rank);
  Shape dims = part_of(vectors, 0, -1);
  for (const int64_t axis : {std::min(a, b), std::max(a, b)})
    dims.insert(dims.begin() + axis, vectors.back() + abs(offset));
  op.output(with_zeros(op, std::move(dims)), {op.self_id(), Elements::WithinOrZero, Strides::Contiguous});
}

void embed_diagonal(Op& op) {
  output_on_diagonal(op, op.tensor_of_least_rank("self", 1).dims, op.integer("offset"), op.integer("dim1"),
                     op.integer("dim2"));
}

void embed_flat_diagonal(Op& op) { output_on_diagonal(op, {op.self().size()}, op.integer("offset"), 0, 1); }

void to_or_from_diagonal(Op& op) {
  const Tensor& x = op.self();
  const Expr offset = op.integer("diagonal");
  if (x.rank() == 1) return output_on_diagonal(op, x.dims, offset, 0, 1);
  if (x.rank() != 2) op.fail(Problem::RankMismatch, "it needs a vector or a matrix, and gets {}", x.dims);
  op.output(some_elements(op, {diagonal_length(op, x.dim(0), x.dim(1), offset)}),
            {op.self_id(), Elements::Part, Strides::Contiguous});
}

void combine_elements(Op& op) {
  constexpr int64_t kMaxCombined = 8;
  const Expr size = op.tensor("self", 1).dim(0);
  const Expr stated = op.integer("r");
  op.require(stated >= 0, Problem::InvalidArgument, "cannot combine {} elements", stated);
  op.abandon_if(stated > kMaxCombined, "combinations of more than 8 elements are not modelled");
  const int64_t length = op.builder().fix(stated);
  const int64_t direction = op.flag("with_replacement") ? 1 : -1;
  Expr ordered = 1;
  int64_t orders = 1;
  for (int64_t chosen = 0; chosen < length; ++chosen) {
    ordered = ordered * (size + direction * chosen);
    orders *= chosen + 1;
  }
  op.output(some_elements(op, length == 0 ? Shape{0} : Shape{op.greatest(floor_div(ordered, orders), 0), length}),
            {op.self_id(), Elements::RepeatedPart, Strides::Contiguous});
}

constexpr auto kRearranging = std::to_array<Operator>({
    {"combinations", combine_elements},
    {"diag", to_or_from_diagonal},
    {"diag_embed", embed_diagonal},
    {"diagflat", embed_flat_diagonal},
    {"flip", flip_axes<0>},
    {"fliplr", flip_axes<2>},
    {"flipud", flip_axes<1>},
    {"repeat", repeat_whole},
    {"repeat_interleave", repeat_each},
    {"roll", roll_axes},
    {"rot90", rotate_quarters},
    {"tile", repeat_whole},
    {"tril", keep_triangle},
    {"triu", keep_triangle},
});

}  // namespace

std::span<const Operator> rearranging_operators() { return kRearranging; }

}  // namespace shapeproof::ir::aten
