// Tables of constants as expressions, such as the labels or the lengths of a dataset.
#pragma once

#include "shapeproof/solver/expr.h"

namespace shapeproof {

/// The entry at an index, which is clamped to the table. The table must not be empty.
Expr lookup(std::vector<int64_t> entries, Expr index);
/// The same for entries that may be symbolic. Nothing if more than a few different ones are.
std::optional<Expr> lookup(std::span<const Expr> entries, Expr index);

}  // namespace shapeproof
