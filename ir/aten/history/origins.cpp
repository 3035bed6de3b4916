#include "shapeproof/ir/aten/origins.h"

#include "producers.h"
#include "ranges.h"

namespace shapeproof::ir::aten {

std::optional<FloatRange> range_unless_given(Builder& builder, ValueId id) {
  return is_given(builder, id) ? std::nullopt : std::optional(float_range(builder, id));
}

Origin origin_of(Builder& builder, ValueId id) {
  const Made value = made(builder, id);
  const Call& call = *value.operation.call;
  Origin origin{value.op};
  for (size_t input = 0; input < call.operands.size(); ++input)
    origin.arguments.emplace_back(call.schema->parameters[call.operands[input].parameter].name,
                                  value.operation.inputs[input]);
  for (const auto& [name, attribute] : call.attributes) {
    if (std::holds_alternative<std::string>(attribute)) origin.arguments.emplace_back(name, kAbsent);
  }
  const Elements elements = value.derivation.elements;
  if (value.takes_all() || value.takes_some() || elements == Elements::Converted || elements == Elements::Picked)
    origin.sources = {value.derivation.source};
  if (elements == Elements::Joined) origin.sources = value.operands();
  return origin;
}

}  // namespace shapeproof::ir::aten
