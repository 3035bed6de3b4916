// What the models need to stand for the machine, and for the libraries that are not followed.
#include "../context/decisions.h"
#include "../eval/numbers.h"
#include "../flow/effects.h"
#include "host.h"
#include "shapeproof/ir/aten/derivation.h"

namespace shapeproof::python {
namespace {

Value lose_state(In in, Args args) {
  in.effects.lose({args[0]}, in.heap.make_unknown(bytes_of(in, args[1])));
  return {};
}

/// A program that names a device is typically run where that exists.
Value gpu_count(In in, Args args) {
  constexpr int64_t kMostInUsualMachine = 8;
  ir::Workspace& workspace = in.builder.workspace();
  const size_t dims_before = workspace.dims().size();
  ir::Dim& gpus = workspace.dim("gpus", {1, kMostInUsualMachine});
  const Symbol count = gpus.symbol;
  // A script that has made this dim says itself what is typical.
  if (gpus.typical || workspace.dims().size() > dims_before) {
    const int64_t needed = index_of(in, args[0]).known().value_or(1);
    gpus.typical = std::clamp(std::max(gpus.typical.value_or(1), needed), count.lo(), count.hi());
  }
  return (count.lo() == count.hi() ? Expr(count.lo()) : count).with_tags(workspace.tag({ir::Cause::Kind::Dim, "gpus"}));
}

Value initialised(In in, Args args) {
  auto& derivation = in.builder.program().values[expect<Tensor>(in, args[0]).id].derivation;
  ir::aten::Derivation set = *derivation;
  set.elements = ir::aten::Elements::Computed;
  derivation = std::make_shared<const ir::aten::Derivation>(std::move(set));
  return args[0];
}

constexpr auto kEffectPrimitives = std::to_array<Primitive>({
    {"gpu_count", 1, gpu_count},
    {"initialised", 1, initialised},
    {"lose", 2, lose_state, kAny},
});

}  // namespace

std::span<const Primitive> effect_primitives() { return kEffectPrimitives; }

}  // namespace shapeproof::python
