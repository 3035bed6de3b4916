#include "shapeproof/ir/aten/draws.h"

#include <algorithm>

#include "producers.h"
#include "ranges.h"

namespace shapeproof::ir::aten {
namespace {

/// Whether its elements can be any of the integers within its bounds, in any combination.
bool draws_freely(Builder& builder, const Made& value) {
  if (value.op != "multinomial") return value.is_by({"randint", "randint_like", "random_"});
  return value.tensor.size().is(1) && float_range(builder, value.argument("self")).lo > 0;
}

}  // namespace

std::optional<UniformDraw> sole_draw(Builder& builder, ValueId id) {
  const Made value = made(builder, id);
  if (!precision_of(value.tensor.type) || !value.tensor.size().is(1)) return std::nullopt;
  const bool is_handed_on = value.takes_all() || value.takes_some() || value.derivation.elements == Elements::Converted;
  return is_handed_on ? sole_draw(builder, value.derivation.source) : value.derivation.draw;
}

bool recognize_draws(Builder& builder, Expr element) {
  Program& program = builder.program();
  bool has_draws = false;
  for (const Symbol symbol : symbols_of(element)) {
    const auto origin = program.opaque_origins.find(symbol);
    if (origin == program.opaque_origins.end()) continue;
    const Operation& operation = program.operations[origin->second.operation];
    if (!operation.call->schema || operation.outputs.size() != 1) continue;
    const auto* tensor = std::get_if<Tensor>(&builder.value(operation.outputs[0]));
    const auto is_it = [&](const Scalar& one) { return std::get<Expr>(one).is(symbol); };
    if (tensor && is_integral(tensor->type) && std::ranges::any_of(tensor->contents.elements, is_it) &&
        draws_freely(builder, made(builder, operation.outputs[0])))
      origin->second.drawn_from = tensor->contents.bounds;
    has_draws = has_draws || origin->second.drawn_from;
  }
  return has_draws;
}

}  // namespace shapeproof::ir::aten
