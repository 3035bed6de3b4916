#include "producers.h"

#include <algorithm>
#include <set>

#include "shapeproof/ir/aten/operators.h"
#include "shapeproof/ir/aten/stand_ins.h"

namespace shapeproof::ir::aten {
namespace {

const Parameter& parameter_at(const Call& call, size_t input) {
  return call.schema->parameters[call.operands[input].parameter];
}

}  // namespace

ValueId Made::argument(std::string_view name) const {
  for (size_t input = 0; input < operation.call->operands.size(); ++input) {
    if (parameter_at(*operation.call, input).name == name) return operation.inputs[input];
  }
  return kAbsent;
}

bool Made::has_only(std::initializer_list<std::string_view> names) const {
  const Call& call = *operation.call;
  const auto is_text = [](const auto& attribute) {
    return std::holds_alternative<std::string>(attribute.second) && attribute.first != "memory_format";
  };
  return call.operands.size() == names.size() && std::ranges::none_of(call.attributes, is_text) &&
         std::ranges::all_of(names, [&](std::string_view name) { return has(name); });
}

std::vector<ValueId> Made::operands() const {
  if (op == kStandIn) return operation.inputs;
  std::vector<ValueId> found;
  for (size_t input = 0; input < operation.call->operands.size(); ++input) {
    const Parameter& parameter = parameter_at(*operation.call, input);
    const Kind kind = parameter.kind;
    const bool has_elements =
        kind == Kind::Tensor || kind == Kind::Tensors || kind == Kind::Scalar || kind == Kind::Float;
    if (has_elements && !parameter.picks_elements()) found.push_back(operation.inputs[input]);
  }
  return found;
}

bool Made::is_by(std::initializer_list<std::string_view> names) const {
  return std::ranges::find(names, op) != names.end();
}

bool Made::takes_all() const {
  const Elements elements = derivation.elements;
  return elements == Elements::InOrder || elements == Elements::Moved || elements == Elements::Repeated;
}

bool Made::takes_some() const {
  return derivation.elements == Elements::Part || derivation.elements == Elements::RepeatedPart;
}

Made made(Builder& builder, ValueId id) {
  static const Derivation none;
  const Definition& definition = builder.program().values[id];
  const Operation& operation = builder.program().operations[definition.producer];
  const Schema* schema = operation.call->schema;
  return {std::get<Tensor>(definition.value), schema ? schema->owner->row()->name() : operation.call->name, operation,
          definition.derivation ? *definition.derivation : none};
}

bool is_given(Builder& builder, ValueId id) {
  std::set<ValueId> seen{kAbsent};
  for (std::vector pending{id}; !pending.empty();) {
    const ValueId next = pending.back();
    pending.pop_back();
    if (!seen.insert(next).second) continue;
    const Made value = made(builder, next);
    const Source source = value.tensor.source;
    const Elements elements = value.derivation.elements;
    if (source == Source::Sizes || source == Source::Counts || value.tensor.type == DType::Bool) continue;
    if (elements == Elements::Unset) return true;
    if (elements == Elements::Drawn || elements == Elements::Filled) continue;
    const bool is_integer = is_integral(value.tensor.type);
    if (value.takes_all() || value.takes_some() || elements == Elements::Converted ||
        (value.op == "index" && !is_integer)) {
      pending.push_back(value.derivation.source);
    } else if (value.op == kStandIn ? elements == Elements::Blended : is_integer || elements == Elements::Joined) {
      std::ranges::copy(value.operation.inputs, std::back_inserter(pending));
    }
  }
  return false;
}

}  // namespace shapeproof::ir::aten
