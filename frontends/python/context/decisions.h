// Making the symbolic definite. Where the sizes can take it several ways, the ir::Builder splits off another case.
// Where data or chance can, these throw ir::Undecided; see flow/branches.h.
#pragma once

#include "context.h"

namespace shapeproof::python {

inline void note_decision(Context& in, Tags causes) {
  in.frame().control |= causes;
  in.builder.program().causes |= causes;
}

bool decide(Context& in, Cond condition);
int64_t fix(Context& in, Expr size);
/// Spells out a sequence of symbolic length.
const std::vector<Value>& items_of(Context& in, const Sequence& sequence);
std::string spelled_out(Context& in, const Text& text);
/// The bytes of a str, with any symbolic integers in it spelled out.
const std::string& bytes_of(Context& in, Value text);

}  // namespace shapeproof::python
