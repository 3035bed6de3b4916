// Reads a program whose dims are pinned, for a replay file and for a repro script alike.
#pragma once

#include "shapeproof/ir/aten/schema.h"
#include "shapeproof/ir/program.h"

namespace shapeproof {

inline int64_t number_of(Expr size) { return narrow(evaluate(size, {})); }
inline bool runs(const ir::Operation& operation) { return evaluate(operation.guard, {}); }

using Number = std::variant<int64_t, double>;

/// Of a `Constant`, which is a Python number or a list of them. One that is not known is 0.5, which most operators
/// take.
std::vector<Number> numbers_in(const ir::Tensor& constant);

bool has_out(const ir::Call& call);
/// As the dispatcher names it.
std::string_view overload_of(const ir::Call& call);

inline bool names_axes(const ir::aten::Parameter& parameter) {
  return parameter.kind == ir::aten::Kind::AxisName || parameter.kind == ir::aten::Kind::AxisNames;
}

/// The index that the program's failure names, if it is about one.
std::optional<int64_t> failing_index(const ir::Program& program);
/// Whether it is about floats that are no probabilities or weights.
bool fails_on_weights(const ir::Program& program);

}  // namespace shapeproof
