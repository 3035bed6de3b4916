// Making the symbolic definite. Where it can go several ways, the ir::Builder splits off another case, for which
// everything runs again from the start, so no state is ever copied.
#pragma once

#include "context.h"

namespace shapeproof::python {

bool decide(Context& in, Cond condition);
int64_t fix(Context& in, Expr size);
/// Spells out a sequence of symbolic length.
const std::vector<Value>& items_of(Context& in, const Sequence& sequence);
std::string spelled_out(Context& in, const Text& text);
/// The bytes of a str, with any symbolic integers in it spelled out.
const std::string& bytes_of(Context& in, Value text);

}  // namespace shapeproof::python
