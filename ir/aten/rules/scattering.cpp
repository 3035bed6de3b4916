// Operators that write into part of a tensor, or of a copy of it.
#include <algorithm>

#include "../history/positions.h"
#include "creation.h"
#include "elementwise.h"
#include "indices.h"
#include "numbers.h"
#include "slicing.h"

namespace shapeproof::ir::aten {
namespace {

/// The input, in which some elements were replaced by those of `written`, or combined with them.
void output_written(Op& op, Name written, bool combines, Strides strides) {
  const Tensor& x = op.self();
  Tensor result{x.type, x.dims, {}, source_of_picked(op)};
  const std::optional<Extremes> before = extremes_of(op.workspace(), x);
  const std::optional<Extremes> added = extremes_of(op.workspace(), op.tensor(written));
  if (before && added && !combines && x.type == DType::Int64)
    result.contents.bounds = {min(before->lo, added->lo), max(before->hi, added->hi)};
  op.output_as_is(std::move(result), {op.self_id(), combines ? Elements::Computed : Elements::Blended, strides});
}

/// Gives whether the call names a way to combine elements.
bool check_combining(Op& op, std::initializer_list<Name> choices) {
  require_word(op, "reduce", choices);
  return op.has("reduce");
}

/// Checks the argument `value`, which may be a tensor without axes.
void check_filler(Op& op) {
  const Tensor& value = op.tensor("value", 0);
  require_fits(op, "value", op.type());
  op.unsure_if(is_complex(value.type) && !is_complex(op.type()), "a complex number may not fit a real type");
}

void check_scattered_values(Op& op) {
  const Tensor& values = op.tensor("src");
  op.common_type(op.type(), values.type);
  const Shape picked = at_least_vector(op.tensor("index"));
  const Shape dims = at_least_vector(values);
  const Cond is_unused = is_empty(picked).with_tags({});
  op.require(is_unused || dims.size() == picked.size(), Problem::RankMismatch,
             "the values must have rank {}, but have shape {}", op.tensor("index").rank(), values.dims);
  for (int64_t axis = 0; dims.size() == picked.size() && axis < std::ssize(dims); ++axis) {
    op.require(is_unused || picked[axis] <= dims[axis], Problem::SizeMismatch,
               "on axis {} the indices have size {}, but the values only {}", axis, picked[axis], dims[axis]);
  }
}

void scatter_elements(Op& op) {
  const bool reduces = op.is("scatter") ? check_combining(op, {"add", "multiply"})
                                        : check_combining(op, {"sum", "prod", "mean", "amax", "amin", "max", "min"});
  check_element_indices(op);
  if (op.has("src")) {
    check_scattered_values(op);
  } else if (!op.holds(is_empty(op.tensor("index").dims))) {
    check_filler(op);
  }
  output_written(op, op.has("src") ? "src" : "value", reduces || op.is("scatter_add"), Strides::Contiguous);
}

/// Kernels that go slice by slice may not look at the indices of empty slices.
void require_listed_positions(Op& op, int64_t axis, bool takes_negative) {
  const Shape dims = at_least_vector(op.self());
  op.abandon_if(is_empty(with_dim(dims, axis, 1)) && !is_empty(op.tensor("index").dims),
                "only some kernels check indices that select nothing");
  require_positions(op, op.id("index"), dims[axis], takes_negative ? -dims[axis] : 0);
}

void write_listed(Op& op) {
  const Tensor& x = op.self();
  const Tensor& source = op.tensor("source");
  const bool copies = op.is("index_copy");
  const int64_t axis = listed_axis(op);
  if (copies) require_long_indices(op, op.tensor("index"));
  check_combining(op, {"prod", "mean", "amax", "amin"});
  op.common_type(x.type, source.type);
  require_fits(op, "alpha", x.type);
  const Shape expected = with_dim(at_least_vector(x), axis, op.tensor("index").size());
  const Shape dims = at_least_vector(source);
  // Only index_copy mixes scalars with vectors.
  Cond fits = copies ? dims.size() == expected.size() : source.rank() == x.rank();
  for (size_t other = 0; other < std::min(dims.size(), expected.size()); ++other)
    fits = fits && dims[other] == expected[other];
  op.require(fits, Problem::SizeMismatch, "the source has shape {}, and must have {}", source.dims, expected);
  require_listed_positions(op, axis, false);
  output_written(op, "source", !copies, Strides::Contiguous);
}

void fill_listed(Op& op) {
  const int64_t axis = listed_axis(op);
  require_long_indices(op, op.tensor("index"));
  check_filler(op);
  require_listed_positions(op, axis, true);
  output_written(op, "value", false, Strides::Dense);
}

void put_at_tensors(Op& op) {
  const Tensor& values = op.tensor("values");
  const Picks picks = picks_of(op);
  const bool accumulates = op.flag("accumulate");
  std::vector<ValueId> indices = op.ids("indices");
  std::erase(indices, kAbsent);
  // One number under one mask is a masked_fill, provided that it lies on the CPU.
  const bool may_fill = !accumulates && indices.size() == 1 && op.tensor_at(indices[0]).type == DType::Bool;
  if (may_fill && (values.type != op.type() || values.rank() > std::ssize(picks.dims)))
    op.abandon_if(values.size() == 1, "only some devices write one such value under a mask");
  op.require_broadcasts_to(values.dims, picks.dims, "the value");
  op.common_type(op.type(), values.type);
  output_written(op, "values", accumulates, Strides::Dense);
}

void put_flat(Op& op) {
  const Expr size = op.self().size();
  require_long_indices(op, op.tensor("index"));
  op.common_type(op.type(), op.tensor("source").type);
  op.equal(op.tensor("index").size(), op.tensor("source").size(), "there are {} indices, and {} values");
  require_positions(op, op.id("index"), size, -size);
  output_written(op, "source", op.flag("accumulate"), Strides::Dense);
}

void scatter_masked(Op& op) {
  const Tensor& mask = op.tensor("mask");
  const Tensor& source = op.tensor("source");
  require_mask_type(op, mask);
  op.common_type(op.type(), source.type);
  Shape dims = op.broadcast(op.self().dims, mask.dims);
  const Expr count = picked_count(op, op.id("mask"), dims);
  op.require(count <= source.size(), Problem::InputTooSmall, "the mask picks {} elements, and the source has only {}",
             count, source.size());
  output_written(op, "source", false, Strides::Contiguous);
  op.last_output().dims = std::move(dims);
}

void fill_diagonal(Op& op) {
  const Tensor& x = op.tensor_of_least_rank("self", 2);
  for (int64_t axis = 1; x.rank() > 2 && axis < x.rank(); ++axis)
    op.require(x.dim(axis) == x.dim(0), Problem::SizeMismatch, "the axes of {} must be of one size", x.dims);
  require_fits(op, "fill_value", x.type);
  op.unsure_if(op.flag("wrap") && x.may_be_strided, "wrapping around assumes that the tensor is contiguous");
  output_written(op, "fill_value", false, Strides::Kept);
}

/// The input, with `src` in the place of a view of it.
void output_with_view(Op& op, const Shape& view) {
  op.expect_shape("src", view);
  output_written(op, "src", false, Strides::Kept);
}

void scatter_selected(Op& op) {
  const Tensor& x = op.self();
  const int64_t axis = selected_axis(op);
  const auto without_axis = [&](const Shape& all) { return joined(part_of(all, 0, axis), part_of(all, axis + 1)); };
  output_with_view(op, without_axis(x.dims));
  const Tensor& value = op.tensor("src");
  if (x.type != DType::Int64 || value.type != x.type || !has_values(x) || !has_values(value)) return;
  const Expr stated = op.integer("index");
  const Expr index = op.choose(stated >= 0, stated, stated + x.dim(axis));
  Contents exact = tabulate(op.workspace(), x.dims, [&](const Coordinates& at) -> std::optional<Scalar> {
    const std::optional<Scalar> before = element_at(op.workspace(), x, at);
    const std::optional<Scalar> written = element_at(op.workspace(), value, without_axis(at));
    if (!before || !written) return std::nullopt;
    return select(at[axis] == index, std::get<Expr>(*written), std::get<Expr>(*before));
  });
  exact.bounds = op.last_output().contents.bounds;
  op.last_output().contents = std::move(exact);
}

void scatter_sliced(Op& op) { output_with_view(op, sliced_part(op).dims); }

void scatter_diagonal(Op& op) { output_with_view(op, diagonal_shape(op)); }

void scatter_strided(Op& op) {
  const Shape dims = strided_shape(op);
  const Shape strides = op.integers("stride");
  op.require(!repeats_elements(dims, strides), Problem::InvalidArgument,
             "the strides {} would write one element more than once", strides);
  output_with_view(op, dims);
}

constexpr auto kScattering = std::to_array<Operator>({
    {"as_strided_scatter", scatter_strided},
    {"diagonal_scatter", scatter_diagonal},
    {"fill_diagonal_", fill_diagonal},
    {"index_add", write_listed},
    {"index_copy", write_listed},
    {"index_fill", fill_listed},
    {"index_put", put_at_tensors},
    {"index_reduce", write_listed, {First, kNone, kBool | kComplex}},
    {"masked_scatter", scatter_masked},
    {"put", put_flat},
    {"scatter", scatter_elements},
    {"scatter_add", scatter_elements},
    {"scatter_reduce", scatter_elements, {First, kNone, kBool | kComplex}},
    {"select_scatter", scatter_selected},
    {"slice_scatter", scatter_sliced},
});

}  // namespace

std::span<const Operator> scattering_operators() { return kScattering; }

}  // namespace shapeproof::ir::aten
