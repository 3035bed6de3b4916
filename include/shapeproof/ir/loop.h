// Loops whose trip count depends on the sizes.
#pragma once

#include "shapeproof/ir/builder.h"

namespace shapeproof::ir {

struct Iteration {
  std::vector<ValueId> carried;  ///< Handed to the next iteration.
  std::vector<ValueId> yielded;  ///< Tensors, collected over all iterations.
  Cond proceeds{};
};

struct Loop {
  std::shared_ptr<const Call> call;
  Expr limit;  ///< On the number of iterations.
  std::vector<ValueId> initial;
  size_t yield_count = 0;
  /// Adds the operators of one iteration. It may be called many times, with a symbolic index.
  std::function<Iteration(Expr index, const std::vector<ValueId>& carried)> body;
};

/// Returns the final carried values, then a sequence for each yielded tensor.
std::vector<ValueId> run_loop(Builder& builder, const Loop& loop);

}  // namespace shapeproof::ir
