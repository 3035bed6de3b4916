// Operators that join a list of tensors, in which one may occur a symbolic number of times.
#include <algorithm>

#include "axes.h"
#include "views.h"

namespace shapeproof::ir::aten {
namespace {

/// A tensor of the list, in the shape in which it is joined.
struct Piece {
  Tensor tensor;
  Expr count;
};

std::vector<Piece> pieces_of(Op& op) {
  std::vector<Piece> pieces;
  for (const Op::Run& run : op.runs("tensors")) pieces.push_back({op.tensor_at(run.id), run.count});
  if (pieces.empty()) op.fail(Problem::InvalidArgument, "there is nothing to join");
  return pieces;
}

void output_joined(Op& op, std::vector<Piece> pieces, int64_t axis) {
  DType type = DType::Bool;
  for (const Op::Run& run : op.runs("tensors")) type = promoted(type, op.tensor_at(run.id).type);
  std::vector<const Tensor*> parts;
  bool may_be_channels_last = false;
  Tags of_list;
  for (auto& [part, count] : pieces) {
    may_be_channels_last |= part.may_be_strided && part.rank() >= 4;
    of_list |= count.tags();
    if (axis < part.rank() && !op.holds(count == 1))
      part = {part.type,
              with_dim(part.dims, axis, part.dim(axis) * count),
              {.bounds = extremes_of(op.workspace(), part)},
              part.source};
    parts.push_back(&(part = cast_to(op, part, type)));
  }
  Tensor result = concatenated(op, parts, axis);
  // The list says how many parts there are.
  result.dims[axis] = result.dims[axis].also_from(of_list);
  op.output(std::move(result),
            {.elements = Elements::Joined, .strides = may_be_channels_last ? Strides::Format : Strides::Contiguous});
}

void concatenate_pieces(Op& op, std::vector<Piece> pieces, Expr stated) {
  const bool has_matrix = std::ranges::any_of(pieces, [](const Piece& piece) { return piece.tensor.rank() > 1; });
  std::erase_if(pieces, [&](const Piece& piece) {
    if (piece.tensor.rank() == 0) op.fail(Problem::RankMismatch, "scalars cannot be joined; use stack");
    // A tensor of shape [0] joins anything.
    return has_matrix && piece.tensor.rank() == 1 && op.builder().branch(piece.tensor.dim(0) == 0);
  });
  const Tensor& first = pieces[0].tensor;
  const int64_t axis = op.builder().fix(stated);
  if (!has_matrix && axis != 0 && axis != -1) op.abandon_if_empty(first.dims);
  if (axis < -first.rank() || axis >= first.rank())
    op.fail(Problem::IndexOutOfRange, "there is no axis {} in the shape {}", axis, first.dims);
  const int64_t from_front = axis < 0 ? axis + first.rank() : axis;
  output_joined(op, std::move(pieces), from_front);
}

void concatenate(Op& op) { concatenate_pieces(op, pieces_of(op), op.integer("dim")); }

void stack(Op& op) {
  std::vector<Piece> pieces = pieces_of(op);
  const Shape first = pieces[0].tensor.dims;
  const int64_t axis = op.axis("dim", std::ssize(first) + 1);
  Shape dims = first;
  dims.insert(dims.begin() + axis, 1);
  for (Piece& piece : pieces) {
    const Tensor part = piece.tensor;
    if (part.dims.size() != first.size())
      op.fail(Problem::RankMismatch, "cannot stack shapes {} and {}: their ranks differ", first, part.dims);
    op.require(are_same_shapes(first, part.dims), Problem::SizeMismatch,
               "cannot stack tensors of different shapes: {} and {}", first, part.dims);
    piece.tensor = reshaped(op, {part.type, first, part.contents, part.source}, dims);
    piece.tensor.may_be_strided = part.may_be_strided;
  }
  output_joined(op, std::move(pieces), axis);
}

/// A stack of one sample becomes a batch of many, of which that one may be any. Only bounds hold for them all.
void vary_samples(Op& op) {
  const Tensor& sample = op.tensor("sample");
  Tensor batch{op.self().type, op.self().dims, {}, op.self().source};
  if (batch.source == Source::Sizes) batch.source = is_integral(batch.type) ? Source::Counts : Source::Data;
  const std::optional<Extremes> own =
      sample.contents.bounds ? sample.contents.bounds : extremes_of(op.workspace(), sample);
  if (own && hull(own->lo.bounds(), own->hi.bounds()).within({1 - kLargestSize, kLargestSize - 1})) {
    const auto is_shared = [](Expr bound) {
      return std::ranges::all_of(symbols_of(bound), [](Symbol symbol) { return symbol.role() == Role::Dim; });
    };
    batch.contents.bounds = Extremes{is_shared(own->lo) ? own->lo : Expr(narrow(own->lo.bounds().lo)),
                                     is_shared(own->hi) ? own->hi : Expr(narrow(own->hi.bounds().hi))};
  }
  op.output(std::move(batch), {.elements = Elements::Joined,
                               .strides = op.self().may_be_strided ? Strides::Unknown : Strides::Contiguous});
}

/// NumPy's ways to join, which first give each tensor enough axes.
template <int kLeastRank, int kAxis>
void join_as_numpy(Op& op) {
  std::vector<Piece> pieces = pieces_of(op);
  for (auto& [part, count] : pieces) {
    if (part.rank() >= kLeastRank) continue;
    const bool may_be_strided = part.may_be_strided;
    part = reshaped(op, part, op.is("column_stack") ? Shape{part.size(), 1} : with_least_rank(part.dims, kLeastRank));
    part.may_be_strided = may_be_strided;
  }
  const int64_t axis = std::min<int64_t>(kAxis, pieces[0].tensor.rank() - 1);
  concatenate_pieces(op, std::move(pieces), axis);
}

void join_diagonally(Op& op) {
  const std::vector<Op::Run> runs = op.runs("tensors");
  Shape dims{runs.empty() ? 1 : 0, 0};
  DType type = op.type();
  for (const Op::Run& run : runs) {
    const Tensor& block = op.tensor_at(run.id);
    if (block.rank() > 2)
      op.fail(Problem::RankMismatch, "a block has at most two axes, and this has shape {}", block.dims);
    const Shape matrix = with_least_rank(block.dims, 2);
    dims = {dims[0] + matrix[0] * run.count, dims[1] + matrix[1] * run.count};
    type = promoted(type, block.type);
  }
  op.output(type, std::move(dims), Strides::Contiguous);
}

void pair_up(Op& op) {
  const std::vector<const Tensor*> lines = op.tensors("tensors");
  if (lines.empty()) op.fail(Problem::InvalidArgument, "it needs at least one vector");
  Expr count = 1;
  for (const Tensor* line : lines) {
    if (line->rank() != 1) op.fail(Problem::RankMismatch, "it needs vectors, and gets {}", line->dims);
    op.common_type(op.type(), line->type);
    count = count * line->dim(0);
  }
  if (lines.size() == 1) return op.output_unchanged(op.self_id());
  const Tensor all = concatenated(op, lines, 0);
  op.output({op.type(), {count, std::ssize(lines)}, {.bounds = extremes_of(op.workspace(), all)}},
            {.elements = Elements::Joined, .strides = Strides::Contiguous});
}

constexpr auto kJoining = std::to_array<Operator>({
    {"block_diag", join_diagonally},
    {"cartesian_prod", pair_up},
    {"cat concat concatenate", concatenate},
    {"column_stack", join_as_numpy<2, 1>},
    {"dstack", join_as_numpy<3, 2>},
    {"hstack", join_as_numpy<1, 1>},
    {"samples", vary_samples},
    {"stack", stack},
    {"vstack row_stack", join_as_numpy<2, 0>},
});

}  // namespace

std::span<const Operator> joining_operators() { return kJoining; }

}  // namespace shapeproof::ir::aten
