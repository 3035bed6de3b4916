// DataParallel. Every replica but the last gets a chunk of the same size, so the first stands for them all,
// and the number of replicas can stay symbolic.
#include "arguments.h"

namespace shapeproof::ir::aten {
namespace {

/// The chunk that one replica gets: the tensor, the axis, the number of GPUs and the replica.
void scatter_to_replica(Op& op) {
  const Tensor& x = op.input_of_least_rank(0, 1, "a tensor that is scattered");
  const int64_t axis = axis_at(op, 1, x.rank());
  const Expr size = x.dim(axis);
  const Expr chunk = ceil_div(size, op.integer(2, "the number of GPUs"));
  const Expr replica = op.integer(3, "the replica");
  Expr length = replica.is(0) ? chunk : op.least(size - chunk * replica, chunk);
  // The last replica usually gets what is left, which has a simpler formula.
  if (const Expr rest = floor_mod(size - 1, chunk) + 1; !replica.is(0) && op.holds(length == rest)) length = rest;
  Tensor part{x.type, with_dim(x.dims, axis, length), {.bounds = extremes_of(op.workspace(), x)}};
  // The extremes may lie in another replica.
  if (std::optional<Extremes>& bounds = part.contents.bounds) bounds->attained = bounds->lo.is(bounds->hi);
  op.output(std::move(part));
}

/// Joins the results: that of the first replica, the axis, the number of replicas, and that of the last.
void gather_replicas(Op& op) {
  const Tensor& first = op.input(0);
  const Tensor& last = op.input(3);
  const Expr replicas = op.integer(2, "the number of replicas");
  if (first.rank() != last.rank()) {
    op.fail(Problem::RankMismatch, "cannot gather the replicas' results: the first has shape {} and the last {}",
            first.dims, last.dims);
  }
  const int64_t axis = axis_at(op, 1, first.rank());
  const DType type = op.common_type(first.type, last.type);
  if (first.rank() == 0) return output_contiguous(op, {type, {replicas}});
  for (int64_t other = 0; other < first.rank(); ++other) {
    op.require(other == axis || first.dim(other) == last.dim(other), Problem::SizeMismatch,
               "cannot gather the replicas' results: the first has shape {} and the last {}", first.dims, last.dims);
  }
  Expr total = first.dim(axis) * (replicas - 1) + last.dim(axis);
  // It is usually the size that was scattered, which is a far simpler formula.
  if (op.has_input(4) && op.holds(total == op.integer(4, "the batch size")))
    total = op.integer(4, "the batch size").also_from(total.tags());
  output_contiguous(op, {type, with_dim(first.dims, axis, total)});
}

constexpr auto kParallelRules = std::to_array<ShapeRule>({
    {"DataParallel.gather", gather_replicas},
    {"DataParallel.scatter", scatter_to_replica},
});

}  // namespace

std::span<const ShapeRule> parallel_rules() { return kParallelRules; }

}  // namespace shapeproof::ir::aten
