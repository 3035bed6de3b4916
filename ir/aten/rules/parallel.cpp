// DataParallel. Every replica but the last gets a chunk of the same size, so the first stands for them all,
// and the number of replicas can stay symbolic.
#include "families.h"

namespace shapeproof::ir::aten {
namespace {

/// The chunk that one replica gets.
void scatter_to_replica(Op& op) {
  const Tensor& x = op.tensor_of_least_rank("self", 1);
  const int64_t axis = op.axis("dim", x.rank());
  const Expr size = x.dim(axis);
  const Expr chunk = ceil_div(size, op.integer("gpus"));
  const Expr replica = op.integer("replica");
  Expr length = replica.is(0) ? chunk : op.least(size - chunk * replica, chunk);
  // The last replica usually gets what is left, which has a simpler formula.
  if (const Expr rest = floor_mod(size - 1, chunk) + 1; !replica.is(0) && op.holds(length == rest)) length = rest;
  Tensor part{x.type, with_dim(x.dims, axis, length), {.bounds = extremes_of(op.workspace(), x)}};
  // The extremes may lie in another replica.
  if (std::optional<Extremes>& bounds = part.contents.bounds) bounds->attained = bounds->lo.is(bounds->hi);
  op.output(std::move(part), {op.self_id(), Elements::Part, Strides::Plain});
}

/// Joins the results of the first replica and of the last.
void gather_replicas(Op& op) {
  const Tensor& first = op.tensor("first");
  const Tensor& last = op.tensor("last");
  const Expr replicas = op.integer("replicas");
  if (first.rank() != last.rank()) {
    op.fail(Problem::RankMismatch, "cannot gather the replicas' results: the first has shape {} and the last {}",
            first.dims, last.dims);
  }
  const int64_t axis = op.axis("dim", first.rank());
  const DType type = op.common_type(first.type, last.type);
  if (first.rank() == 0) return op.output({type, {replicas}}, Strides::Contiguous);
  for (int64_t other = 0; other < first.rank(); ++other) {
    op.require(other == axis || first.dim(other) == last.dim(other), Problem::SizeMismatch,
               "cannot gather the replicas' results: the first has shape {} and the last {}", first.dims, last.dims);
  }
  Expr total = first.dim(axis) * (replicas - 1) + last.dim(axis);
  // It is usually the size that was scattered, which is a far simpler formula.
  if (op.has("batch") && op.holds(total == op.integer("batch"))) total = op.integer("batch").also_from(total.tags());
  op.output({type, with_dim(first.dims, axis, total)}, Strides::Contiguous);
}

constexpr auto kParallel = std::to_array<Operator>({
    {"DataParallel.gather", gather_replicas},
    {"DataParallel.scatter", scatter_to_replica},
});

}  // namespace

std::span<const Operator> parallel_operators() { return kParallel; }

}  // namespace shapeproof::ir::aten
