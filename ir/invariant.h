#pragma once

#include "shapeproof/ir/loop.h"

namespace shapeproof::ir {

/// The carried values at the start of iteration `index`, proved by induction.
struct Invariant {
  Symbol index;
  Expr count;
  std::vector<Value> carried{};
  /// Stand-ins for sizes that change in a way that we could not express. Each use needs fresh ones.
  std::vector<Symbol> wild{};

  std::vector<Value> at(Builder& builder, Expr iteration) const;
};

/// Guesses an invariant from trial runs, weakening it until the body preserves it. Leaves the builder as it was.
std::optional<Invariant> find_invariant(Builder& builder, const Loop& loop);

/// Gives each of `values` an id, as the outputs of the loop's own operator.
std::vector<ValueId> define_all(Builder& builder, const Loop& loop, std::vector<ValueId> inputs,
                                std::vector<Value> values);

}  // namespace shapeproof::ir
