// Runs a loop by the first way that is exact: unrolling a few fixed iterations, induction, unrolling under
// conditions. Failing those, an invariant with unknown sizes in it still proves what it can.
#include "shapeproof/ir/loop.h"

#include <algorithm>

#include "invariant.h"
#include "shapeproof/ir/join.h"

namespace shapeproof::ir {
namespace {

constexpr int64_t kMaxFixedIterations = 16;
constexpr int64_t kMaxUnrolledIterations = 64;

using Outputs = std::vector<ValueId>;

Value collected(Builder& builder, const std::vector<Iteration>& iterations, size_t which, Expr count) {
  Sequence sequence{DType::Unknown, count};
  for (const Iteration& iteration : iterations) {
    const auto* tensor = std::get_if<Tensor>(&builder.value(iteration.yielded.at(which)));
    if (!tensor) return Unknown{};
    sequence.type = tensor->type;
    sequence.items.push_back(*tensor);
  }
  if (!count.is_constant())
    sequence = {sequence.type, count, {}, item_at(builder, sequence, builder.workspace().item())};
  return sequence;
}

/// Gives up, leaving no trace, past `most` iterations or, unless `is_conditional`, at one that may not run.
std::optional<Outputs> unroll(Builder& builder, const Loop& loop, int64_t most, bool is_conditional) {
  const Builder::Mark mark = builder.mark();
  std::vector<Iteration> iterations;
  Outputs carried = loop.initial;
  Expr count = 0;
  Cond runs = loop.limit > 0;
  for (int64_t index = 0; !builder.holds(!runs); ++index) {
    if (builder.holds(runs)) runs = true;
    if (index == most || runs.involves(Role::Opaque) || (!is_conditional && !runs.is_true())) {
      builder.roll_back(mark);
      return std::nullopt;
    }
    if (!run_guarded(builder, runs, [&] { iterations.push_back(loop.body(index, carried)); })) break;
    const Outputs& next = iterations.back().carried;
    carried = runs.is_true() ? next : builder.define(loop.call, next, next.size(), [&] {
      std::vector<Value> values;
      values.reserve(next.size());
      for (size_t i = 0; i < next.size(); ++i)
        values.push_back(joined_value(builder, runs, builder.value(next[i]), builder.value(carried[i])));
      return values;
    });
    count = select(runs, index + 1, count);
    runs = runs && iterations.back().proceeds && loop.limit > index + 1;
  }
  return builder.define(loop.call, carried, carried.size() + loop.yield_count, [&] {
    std::vector<Value> values;
    for (const ValueId id : carried) values.push_back(builder.value(id));
    for (size_t which = 0; which < loop.yield_count; ++which)
      values.push_back(collected(builder, iterations, which, count));
    return values;
  });
}

Value yielded_sequence(Builder& builder, const Value& yielded, Symbol index, Expr count) {
  const auto* tensor = std::get_if<Tensor>(&yielded);
  if (!tensor) return Unknown{};
  // An unknown that arose in the body takes a new value in each iteration.
  const auto varies = [&](Expr size) {
    return std::ranges::any_of(symbols_of(size),
                               [&](Symbol symbol) { return symbol.role() == Role::Opaque && index.precedes(symbol); });
  };
  const Shape dims = substitute(tensor->dims, {{index, min(builder.workspace().item(), index.hi())}});
  return Sequence{tensor->type,
                  count,
                  {},
                  Tensor{tensor->type, dims, {}, tensor->source},
                  std::ranges::any_of(tensor->dims, varies)};
}

Outputs run_by_induction(Builder& builder, const Loop& loop, const Invariant& invariant) {
  Expr count = invariant.count;
  builder.define(loop.call, loop.initial, 0, [&] {
    const auto is_count = [&](Symbol symbol) { return count.is(symbol); };
    if (std::ranges::any_of(invariant.wild, is_count)) count = builder.opaque(min(loop.limit, 1), loop.limit);
    return std::vector<Value>{};
  });
  const Symbol index = iteration_symbol(builder, count);
  std::optional<Iteration> iteration;
  try {
    const Builder::Scope scope(builder, index, count);
    iteration = loop.body(index, define_all(builder, loop, loop.initial, invariant.at(builder, index)));
  } catch (const PathEnds&) {
    if (builder.is_unreachable()) throw;
  }
  return builder.define(loop.call, loop.initial, loop.initial.size() + loop.yield_count, [&] {
    std::vector<Value> values = invariant.at(builder, count);
    for (size_t which = 0; which < loop.yield_count; ++which) {
      values.push_back(iteration ? yielded_sequence(builder, builder.value(iteration->yielded.at(which)), index, count)
                                 : Sequence{});
    }
    return values;
  });
}

}  // namespace

std::vector<ValueId> run_loop(Builder& builder, const Loop& loop) {
  const Interval limit = loop.limit.bounds();
  if (limit.hi <= kMaxFixedIterations || limit.lo >= kLargestSize || builder.holds(loop.limit <= 0)) {
    if (std::optional<Outputs> outputs = unroll(builder, loop, kMaxFixedIterations, false)) return *outputs;
  }
  const std::optional<Invariant> invariant = find_invariant(builder, loop);
  if (!invariant || !invariant->wild.empty()) {
    const bool may_end_soon =
        !invariant || invariant->count.involves(Role::Opaque) || limit.hi <= kMaxUnrolledIterations;
    if (auto outputs = may_end_soon ? unroll(builder, loop, kMaxUnrolledIterations, true) : std::nullopt)
      return *outputs;
  }
  if (invariant) return run_by_induction(builder, loop, *invariant);

  // The first iteration is still worth checking.
  run_guarded(builder, loop.limit > 0, [&] { loop.body(0, loop.initial); });
  return builder.define(loop.call, loop.initial, loop.initial.size() + loop.yield_count, []() -> std::vector<Value> {
    throw Unmodelled{Problem::Unsupported, "its carried values change in a way that could not be summarised"};
  });
}

}  // namespace shapeproof::ir
