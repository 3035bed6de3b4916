// Operators that view part of a tensor, or cut it into parts.
#include "slicing.h"

#include "../history/producers.h"
#include "creation.h"
#include "shapeproof/ir/aten/history.h"
#include "shapeproof/ir/aten/stand_ins.h"
#include "shapeproof/solver/lookup.h"

namespace shapeproof::ir::aten {
namespace {

int64_t indexed_axis(Op& op) {
  if (op.self().rank() == 0) op.fail(Problem::IndexOutOfRange, "a scalar has no axis to index");
  return op.axis("dim", op.self().rank());
}

/// Part of an axis leaves gaps in memory, unless nothing longer than 1 comes before it.
void output_part(Op& op, Tensor part, Derivation view, bool is_whole) {
  part.may_be_strided |= !is_whole && !product(part_of(op.self().dims, 0, view.axis)).is(1);
  op.output(std::move(part), std::move(view));
}

/// `count` elements of an axis from `start` on, which must be there.
void output_narrowed(Op& op, int64_t axis, Expr start, Expr count) {
  const Tensor& x = op.self();
  output_part(op, slice_along(op, x, axis, start, count), {op.self_id(), Elements::Part, Strides::Sliced, axis, start},
              count.is(x.dim(axis)));
}

/// The element of a vector of listed integers, whatever the index.
std::optional<Expr> listed_element(const Tensor& x, Expr index) {
  if (x.rank() != 1 || !is_integral(x.type) || x.contents.elements.empty()) return std::nullopt;
  std::vector<Expr> entries;
  entries.reserve(x.contents.elements.size());
  for (const Scalar& element : x.contents.elements) entries.push_back(std::get<Expr>(element));
  return lookup(entries, index);
}

/// Drops an axis. The index must be valid, and is negative from the end.
void output_selected(Op& op, int64_t axis, Expr index) {
  const Tensor& x = op.self();
  const Expr position = op.choose(index >= 0, index, index + x.dim(axis));
  Tensor part = slice_along(op, x, axis, position, 1);
  if (const std::optional<Expr> element = has_values(part) ? std::nullopt : listed_element(x, position))
    part.contents = {.elements = {*element}};
  output_part(op, reshaped(op, part, joined(part_of(x.dims, 0, axis), part_of(x.dims, axis + 1))),
              {op.self_id(), Elements::Part, Strides::Selected, axis, index}, x.dim(axis).is(1));
  // Each column of nonzero() holds positions along one axis.
  if (const Made whole = made(op.builder(), op.self_id());
      whole.is_by({"argwhere", "nonzero"}) && x.source == Source::Counts && axis == 1 && index.known())
    op.last_output().contents = {
        .bounds = Extremes{0, op.tensor_at(whole.argument("self")).dim(op.builder().fix(index)) - 1}};
}

void select_one(Op& op) { output_selected(op, selected_axis(op), op.integer("index")); }

void output_sliced(Op& op, Tensor part, int64_t axis, Expr start, Expr step) {
  constexpr int kSafeDoublings = 30;
  if (!step.is(1))
    op.unsure_if(stride_doublings(op.builder(), op.self_id()) > kSafeDoublings,
                 "so many slices with a step may overflow a stride");
  part.may_be_strided = !step.is(1);
  const bool is_whole = part.dim(axis).is(op.self().dim(axis));
  output_part(op, std::move(part), {op.self_id(), Elements::Part, Strides::Sliced, axis, start, step}, is_whole);
}

void slice_by_steps(Op& op) {
  Tensor part = sliced_part(op);
  output_sliced(op, std::move(part), indexed_axis(op), op.has("start") ? op.integer("start") : 0, op.integer("step"));
}

void narrow_to(Op& op) {
  const Tensor& x = op.tensor_of_least_rank("self", 1);
  const int64_t axis = op.axis("dim", x.rank());
  const Expr size = x.dim(axis);
  if (op.tensor("start", 0).type == DType::Bool)
    op.fail(Problem::TypeMismatch, "the start is a bool, and must be an integer");
  const Expr stated = op.integer("start");
  const Expr length = op.integer("length");
  op.require(length >= 0, Problem::InvalidArgument, "the length is {}", length);
  op.require(stated >= -size && stated <= size, Problem::IndexOutOfRange,
             "the start {} lies outside an axis of size {}", stated, size);
  const Expr start = op.choose(stated >= 0, stated, stated + size);
  op.require(start + length <= size, Problem::InputTooSmall, "{} elements from {} on do not fit an axis of size {}",
             length, start, size);
  output_narrowed(op, axis, start, length);
}

/// Splits a case for each number of results.
int64_t count_of_parts(Op& op, Expr count) {
  constexpr int64_t kMaxParts = 4096;
  op.abandon_if(count > kMaxParts, "more than 4,096 parts are not followed");
  return op.builder().fix(count);
}

int64_t axis_to_split(Op& op) {
  if (op.self().rank() == 0) op.fail(Problem::RankMismatch, "a scalar cannot be split");
  return op.axis("dim", op.self().rank());
}

void output_split(Op& op, int64_t axis, const Shape& sizes) {
  Expr start = 0;
  for (Tensor& part : split_along(op, op.self(), axis, sizes)) {
    const Expr length = part.dim(axis);
    output_part(op, std::move(part), {op.self_id(), Elements::Part, Strides::Sliced, axis, start}, sizes.size() == 1);
    start = start + length;
  }
}

/// The last piece takes what is left.
void output_pieces(Op& op, int64_t axis, Expr piece, Expr count) {
  Shape sizes(count_of_parts(op, count), piece);
  sizes.back() = op.self().dim(axis) - piece * Expr(std::ssize(sizes) - 1).with_tags(count.tags());
  output_split(op, axis, sizes);
}

void split_by_size(Op& op) {
  const int64_t axis = axis_to_split(op);
  const Name name = op.has("split_sizes") ? "split_sizes" : "split_size";
  if (op.kind(name) == Kind::Integers) return output_split(op, axis, op.integers(name));
  const Expr size = op.self().dim(axis);
  const Expr piece = op.integer(name);
  op.require(piece > 0 || (piece == 0 && size == 0), Problem::InvalidArgument,
             "cannot split an axis of size {} into pieces of {}", size, piece);
  output_pieces(op, axis, piece, op.greatest(ceil_div(size, op.greatest(piece, 1)), 1));
}

void split_into_chunks(Op& op) {
  const Expr chunks = op.integer("chunks");
  op.require(chunks > 0, Problem::InvalidArgument, "cannot make {} chunks", chunks);
  const int64_t axis = axis_to_split(op);
  const Expr size = op.self().dim(axis);
  const Expr piece = floor_div(size + chunks - 1, chunks);
  const bool is_even = op.holds(piece * chunks == size) || op.builder().branch(size == 0);
  output_pieces(op, axis, piece, is_even ? chunks : max(min(floor_div(size + piece - 1, piece), chunks), 1));
}

/// Cuts into a number of sections, or at a list of positions.
void output_sections(Op& op, int64_t axis, Name name) {
  const Tensor& x = op.self();
  const Shape stated = op.integers(name);
  if (op.tensor(name).rank() > 0) {
    const Shape cuts = joined(joined({0}, stated), {x.dim(axis)});
    for (size_t part = 0; part + 1 < cuts.size(); ++part)
      output_sliced(op, slice_axis(op, x, axis, cuts[part], cuts[part + 1], 1), axis, cuts[part], 1);
    return;
  }
  op.require(stated[0] > 0, Problem::InvalidArgument, "cannot make {} sections", stated[0]);
  Shape sizes(count_of_parts(op, stated[0]));
  for (int64_t part = 0; part < std::ssize(sizes); ++part)
    sizes[part] = floor_div(x.dim(axis) + std::ssize(sizes) - 1 - part, std::ssize(sizes)).also_from(stated[0].tags());
  output_split(op, axis, sizes);
}

void split_into_sections(Op& op) {
  const Name name = op.schema().parameters[1].name;
  const Tensor& stated = op.tensor(name);
  op.common_type(stated.type, DType::Int64);
  if (stated.rank() > 1) op.fail(Problem::RankMismatch, "the cuts have shape {}, and must be a list", stated.dims);
  output_sections(op, axis_to_split(op), name);
}

template <int kLeastRank, int kAxis>
void split_as_numpy(Op& op) {
  const Tensor& x = op.tensor_of_least_rank("self", kLeastRank);
  const int64_t axis = std::min<int64_t>(kAxis, x.rank() - 1);
  if (!op.has("sections")) return output_sections(op, axis, "indices");
  const Expr sections = op.integer("sections");
  op.require(sections <= 0 || floor_mod(x.dim(axis), max(sections, 1)) == 0, Problem::SizeMismatch,
             "an axis of size {} does not divide into {} equal sections", x.dim(axis), sections);
  output_sections(op, axis, "sections");
}

void unbind_axis(Op& op) {
  const int64_t axis = indexed_axis(op);
  const int64_t count = count_of_parts(op, op.self().dim(axis));
  for (int64_t index = 0; index < count; ++index) output_selected(op, axis, index);
}

void slide_windows(Op& op) {
  const Tensor& x = op.self();
  const int64_t axis = op.axis("dimension", x.rank());
  const Expr length = x.rank() == 0 ? 1 : x.dim(axis);
  const Expr size = op.integer("size");
  const Expr step = op.integer("step");
  op.require(step > 0 && size >= 0, Problem::InvalidArgument, "cannot take windows of {} in steps of {}", size, step);
  op.require(size <= length, Problem::InputTooSmall, "a window of {} does not fit an axis of size {}", size, length);
  const Shape windows = x.rank() == 0 ? Shape{} : with_dim(x.dims, axis, floor_div(length - size, step) + 1);
  op.output(some_elements(op, joined(windows, {size})),
            {op.self_id(), op.holds(step >= size) ? Elements::Part : Elements::RepeatedPart});
}

void view_diagonal(Op& op) { op.output(some_elements(op, diagonal_shape(op)), {op.self_id(), Elements::Part}); }

void view_by_strides(Op& op) {
  const Tensor& x = op.self();
  // It can reach elements of the storage that are not the input's.
  Tensor result{x.type, strided_shape(op), {}, is_integral(x.type) ? Source::Counts : Source::Data};
  const Shape strides = op.integers("stride");
  op.abandon_if(repeats_elements(result.dims, strides), kRepeatingStrides);
  const bool is_plain = op.holds(is_contiguous(result.dims, strides));
  op.output_as_is(std::move(result), {.strides = is_plain ? Strides::Plain : Strides::Unknown});
}

constexpr auto kSlicing = std::to_array<Operator>({
    {"as_strided", view_by_strides, {}, View},
    {"chunk", split_into_chunks, {}, View},
    {"diagonal", view_diagonal, {}, View},
    {"dsplit", split_as_numpy<3, 2>, {}, View},
    {"hsplit", split_as_numpy<1, 1>, {}, View},
    {"linalg_diagonal", view_diagonal, {}, View},
    {"narrow", narrow_to, {}, View},
    {"select", select_one, {}, View},
    {"slice", slice_by_steps, {}, View},
    {"split", split_by_size, {}, View},
    {"split_with_sizes", split_by_size, {}, View},
    {"tensor_split", split_into_sections, {}, View},
    {"unbind", unbind_axis, {}, View},
    {"unfold", slide_windows, {}, View},
    {"unsafe_chunk", split_into_chunks, {}, View},
    {"unsafe_split", split_by_size, {}, View},
    {"unsafe_split_with_sizes", split_by_size, {}, View},
    {"vsplit", split_as_numpy<2, 0>, {}, View},
});

}  // namespace

Tensor some_elements(Op& op, Shape dims) {
  Tensor result{op.self().type, std::move(dims), {.bounds = extremes_of(op.workspace(), op.self())}};
  if (std::optional<Extremes>& bounds = result.contents.bounds; bounds && !bounds->lo.is(bounds->hi))
    bounds->attained = false;
  return result;
}

int64_t selected_axis(Op& op) {
  const int64_t axis = indexed_axis(op);
  const Expr size = op.self().dim(axis);
  const Expr index = op.integer("index");
  op.require(index >= -size && index < size, Problem::IndexOutOfRange, "index {} is out of range for axis {} of {}",
             index, axis, op.self().dims);
  return axis;
}

Tensor sliced_part(Op& op) {
  const int64_t axis = indexed_axis(op);
  const Expr step = op.integer("step");
  op.require(step > 0, Problem::InvalidArgument, "the step is {}, and must be positive", step);
  return slice_axis(op, op.self(), axis, op.has("start") ? op.integer("start") : 0,
                    op.has("end") ? op.integer("end") : INT64_MAX, step);
}

std::pair<int64_t, int64_t> distinct_axes(Op& op, Expr first, Expr second, int64_t rank) {
  const int64_t a = op.axis(first, rank);
  const int64_t b = op.axis(second, rank);
  if (a == b) op.fail(Problem::InvalidArgument, "a diagonal needs two axes, and both are {}", a);
  return {a, b};
}

Expr diagonal_length(Op& op, Expr rows, Expr columns, Expr offset) {
  return op.greatest(op.least(rows + op.least(offset, 0), columns - op.greatest(offset, 0)), 0);
}

Shape diagonal_shape(Op& op) {
  const Tensor& x = op.self();
  const auto [rows, columns] = distinct_axes(op, op.integer("dim1"), op.integer("dim2"), x.rank());
  Shape dims = x.dims;
  for (const int64_t axis : {std::max(rows, columns), std::min(rows, columns)}) dims.erase(dims.begin() + axis);
  dims.push_back(diagonal_length(op, x.dim(rows), x.dim(columns), op.integer("offset")));
  return dims;
}

Shape strided_shape(Op& op) {
  const Shape strides = stated_strides(op);
  Shape dims = new_tensor(op).dims;
  Expr reach = 1;
  for (size_t axis = 0; axis < dims.size(); ++axis) {
    op.require(strides[axis] >= 0, Problem::InvalidArgument, "the strides {} must not be negative", strides);
    reach = reach + (dims[axis] - 1) * strides[axis];
  }
  const std::optional<Expr> stated =
      op.has("storage_offset") ? std::optional(op.integer("storage_offset")) : std::nullopt;
  op.require(stated.value_or(0) >= 0, Problem::InvalidArgument, "the storage offset is {}", stated.value_or(0));
  const std::optional<Placement> placement = placement_of(op.builder(), op.self_id());
  if (placement && placement->in_storage) {
    const auto [offset, capacity] = *placement->in_storage;
    op.require(is_empty(dims) || stated.value_or(offset) + reach <= capacity, Problem::InputTooSmall,
               "the shape {} with the strides {} needs {} elements of storage, and there are {}", dims, strides,
               stated.value_or(offset) + reach, capacity);
  } else {
    const Expr own = op.self().may_be_strided ? 0 : op.self().size();
    op.unsure_if(!is_empty(dims) && stated.value_or(0) + reach > own,
                 "it fails if it reaches beyond the tensor's storage");
  }
  return dims;
}

std::span<const Operator> slicing_operators() { return kSlicing; }

}  // namespace shapeproof::ir::aten
