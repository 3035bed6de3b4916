// What a verdict may assume of data.
#pragma once

#include "shapeproof/ir/builder.h"

namespace shapeproof::ir {

/// Lists an assumption in the verdict.
void state_assumption(Builder& builder, const std::string& text);

/// Takes a condition on data as given, and lists that. It does so only if one choice of the data meets the condition
/// at every size, since it would otherwise assume away sizes at which nothing runs.
bool trust(Builder& builder, Cond condition, const std::string& assumption);

/// The operator at which an opaque symbol arose. Null for any other symbol.
const Call* origin_of(const Program& program, Symbol symbol);

}  // namespace shapeproof::ir
