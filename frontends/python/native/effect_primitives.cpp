// What the formulas of the table of effects need.
#include "../context/decisions.h"
#include "../flow/effects.h"
#include "host.h"

namespace shapeproof::python {
namespace {

Value lose_state(In in, Args args) {
  in.effects.lose({args[0]}, in.heap.make_unknown(bytes_of(in, args[1])));
  return {};
}

constexpr auto kEffectPrimitives = std::to_array<Primitive>({
    {"lose", 2, lose_state, kAny},
});

}  // namespace

std::span<const Primitive> effect_primitives() { return kEffectPrimitives; }

}  // namespace shapeproof::python
