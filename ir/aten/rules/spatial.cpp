#include "spatial.h"

#include <algorithm>

#include "../history/layout.h"
#include "../history/producers.h"

namespace shapeproof::ir::aten {
namespace {

bool may_come_of_permutation(Builder& builder, ValueId id) {
  constexpr int kMaxSteps = 64;
  std::vector pending{id};
  for (int step = 0; step < kMaxSteps && !pending.empty(); ++step) {
    const Made value = made(builder, pending.back());
    pending.pop_back();
    const Derivation& derivation = value.derivation;
    // `contiguous` copies nothing if only axes of size 1 are out of order.
    if (value.tensor.rank() < 2 || (derivation.strides == Strides::Contiguous && value.op != "contiguous")) continue;
    if (derivation.strides == Strides::Permuted || derivation.strides == Strides::Unknown) return true;
    const std::vector<ValueId> operands =
        derivation.source != kAbsent ? std::vector{derivation.source} : value.operands();
    std::ranges::remove_copy(operands, std::back_inserter(pending), kAbsent);
  }
  return !pending.empty();
}

/// Whether a sequence that counts as contiguous may give a channels-last result of this shape. Kernels go by the
/// strides of axes of size 1 too, which a permutation leaves in another order.
bool may_pass_for_channels_last(Op& op, ValueId id, const Shape& result) {
  const Tensor& x = op.tensor_at(id);
  const Cond shows = (x.dim(-2) == 1 || x.dim(-1) == 1) && result.end()[-2] > 1 && result.back() > 1;
  return !shows.is_false() && may_come_of_permutation(op.builder(), id) && !op.holds(!shows);
}

}  // namespace

int64_t spatial_axes(const Op& op) {
  const std::string_view name = op.schema().owner->name();
  return name[name.find_first_of("123")] - '0';
}

const Tensor& spatial_input(Op& op, int64_t axes) {
  const Tensor& x = op.self();
  if (x.rank() != axes + 1 && x.rank() != axes + 2)
    op.fail(Problem::RankMismatch, "the input must have rank {} or {}, but has shape {}", axes + 1, axes + 2, x.dims);
  return x;
}

void require_nonempty_from(Op& op, int64_t axis) {
  const Shape& dims = op.self().dims;
  op.require(!is_empty(part_of(dims, axis)), Problem::InputTooSmall, "the input {} is empty", dims);
}

Shape per_axis_at_least(Op& op, Name name, int64_t axes, int64_t least) {
  Shape values = op.per_axis(name, axes);
  for (const Expr value : values)
    op.require(value >= least, Problem::InvalidArgument, "{} is {}, and must be {} or more", role_of(name), value,
               least);
  return values;
}

Shape exactly_per_axis(Op& op, Name name, int64_t axes, int64_t least) {
  if (const Shape values = op.integers(name); std::ssize(values) != axes)
    op.fail(Problem::InvalidArgument, "{} {} does not fit {} axes", role_of(name), values, axes);
  return per_axis_at_least(op, name, axes, least);
}

Strides spatial_strides(Op& op, int64_t axes, const Shape& result) {
  if (axes > 1) return op.self().rank() == axes + 2 ? Strides::Format : Strides::Plain;
  const bool is_in_doubt = may_pass_for_channels_last(op, op.self_id(), result) ||
                           (op.has("weight") && may_pass_for_channels_last(op, op.id("weight"), result));
  return is_in_doubt ? Strides::Unknown : Strides::Plain;
}

void doubt_channels_last(Op& op, int64_t rank) {
  const Tensor& x = op.self();
  if (x.rank() != rank || !x.may_be_strided) return;
  // With one channel or one position, a contiguous tensor can count as channels-last too.
  const bool is_plain =
      can_view(op.builder(), op.self_id(), {x.size()}) && op.holds(x.dim(1) > 1 && product(part_of(x.dims, 2)) > 1);
  op.unsure_if(!is_plain, "on the CPU it fails if an input of this rank is channels-last");
}

void output_from_input(Op& op, Shape dims, Elements elements, Strides strides) {
  op.output(op.type(), std::move(dims), strides);
  op.results().back().derivation = {op.self_id(), elements, strides};
}

}  // namespace shapeproof::ir::aten
