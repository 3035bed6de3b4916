#include "trust.h"

#include <algorithm>

namespace shapeproof::ir {

void state_assumption(Builder& builder, const std::string& text) {
  std::vector<std::string>& assumptions = builder.program().assumptions;
  if (std::ranges::count(assumptions, text) == 0) assumptions.push_back(text);
}

bool trust(Builder& builder, Cond condition, const std::string& assumption) {
  if (builder.holds(condition)) return true;
  // Under a guard that data decides, a choice of the data could lead elsewhere.
  if (condition.involves(Role::Index) || builder.program().operations.back().guard.involves(Role::Opaque)) return false;
  Point choice;
  for (const Symbol symbol : symbols_of(condition)) {
    if (symbol.role() == Role::Opaque) choice[symbol] = std::clamp<int64_t>(1, symbol.lo(), symbol.hi());
  }
  Cond wanted = condition;
  for (const Cond fact : builder.mark().facts) {
    if (std::ranges::any_of(choice, [&](const auto& entry) { return mentions(fact, entry.first); }))
      wanted = wanted && fact;
  }
  if (!builder.holds(substitute(wanted, choice))) {
    const Answer example = builder.workspace().solver().satisfy(wanted);
    if (!example.is_satisfiable()) return false;
    for (auto& [symbol, value] : choice) value = narrow(evaluate(Expr(symbol), example.model));
    if (!builder.holds(substitute(wanted, choice))) return false;
  }
  builder.assume(condition);
  state_assumption(builder, assumption);
  return true;
}

const Call* origin_of(const Program& program, Symbol symbol) {
  const auto origin = program.opaque_origins.find(symbol);
  return origin != program.opaque_origins.end() ? &program.call_of(origin->second.operation) : nullptr;
}

}  // namespace shapeproof::ir
