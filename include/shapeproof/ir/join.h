// One value that stands for several: the arms of a branch, or the items of a sequence.
// These throw Unmodelled where the alternatives differ in rank or kind.
#pragma once

#include "shapeproof/ir/builder.h"

namespace shapeproof::ir {

Tensor joined_tensor(Builder& builder, Cond condition, const Tensor& then, const Tensor& otherwise);
Value joined_value(Builder& builder, Cond condition, const Value& then, const Value& otherwise);

/// The item at a position that is in range.
Tensor item_at(Builder& builder, const Sequence& sequence, Expr position);

/// Runs `step` where `condition` holds. False if no size survives it.
bool run_guarded(Builder& builder, Cond condition, const std::function<void()>& step);

/// Checks `body` once, for a symbolic index below `count`. A failure in it leaves only `count <= 0` running.
void for_each_index(Builder& builder, Expr count, const std::function<void(Expr)>& body);

/// A fresh symbol for the iterations of a loop that runs `count` times.
Symbol iteration_symbol(Builder& builder, Expr count);

}  // namespace shapeproof::ir
