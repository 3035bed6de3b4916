#include "shapeproof/ir/aten/stand_ins.h"

#include <algorithm>
#include <bit>
#include <map>

#include "layout.h"
#include "producers.h"
#include "ranges.h"

namespace shapeproof::ir::aten {
namespace {

constexpr int kMaxViewsTraced = 1024;

}  // namespace

ValueId add_stand_in(Builder& builder, Site site, Tensor tensor, std::vector<ValueId> originals, Likeness likeness,
                     bool is_many) {
  auto call = std::make_shared<Call>(std::string(kStandIn), std::move(site), Dialect::Torch);
  const ValueId id =
      builder.define(std::move(call), std::move(originals), 1, [&] { return std::vector<Value>{tensor}; })[0];
  Definition& definition = builder.program().values[id];
  // The builder has named its unknown elements, as if there were one tensor.
  if (is_many) definition.value = std::move(tensor);
  definition.derivation =
      std::make_shared<Derivation>(Derivation{.elements = likeness.in_elements ? Elements::Blended : Elements::Computed,
                                              .strides = likeness.in_layout ? Strides::Either : Strides::Unknown});
  return id;
}

Likeness likeness_of(Builder& builder, ValueId stand_in, ValueId other) {
  const FloatRange claimed = traced_range(builder, stand_in);
  const FloatRange found = float_range(builder, other);
  const bool is_in_range =
      is_integral(made(builder, other).tensor.type) || (claimed.lo <= found.lo && found.hi <= claimed.hi);
  return {has_layouts_of(builder, stand_in, other),
          is_in_range && (!is_given(builder, stand_in) || is_given(builder, other))};
}

int stride_doublings(Builder& builder, ValueId id) {
  // A value comes after its sources, so the latest that waits has had all its uses.
  std::map<ValueId, int> pending{{id, 0}};
  int most = 0;
  for (int traced = 0; !pending.empty() && traced < kMaxViewsTraced; ++traced) {
    auto [view, doublings] = *pending.rbegin();
    pending.erase(view);
    const Made value = made(builder, view);
    const Derivation& derivation = value.derivation;
    if (derivation.strides == Strides::Sliced && derivation.step.is_constant() && derivation.step.offset() > 1)
      doublings += std::bit_width(static_cast<uint64_t>(derivation.step.offset() - 1));
    most = std::max(most, doublings);
    const auto add = [&, so_far = doublings](ValueId source) { pending[source] = std::max(pending[source], so_far); };
    if (value.operation.call->name == kStandIn) std::ranges::for_each(value.operation.inputs, add);
    if (derivation.shares_memory && derivation.source != kAbsent) add(derivation.source);
  }
  return most;
}

}  // namespace shapeproof::ir::aten
