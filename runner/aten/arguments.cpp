#include "arguments.h"

#include <algorithm>

namespace shapeproof::runner::aten {
namespace {

using Kind = c10::TypeKind;

c10::TypePtr without_none(const c10::TypePtr& type) {
  return type->kind() == Kind::OptionalType ? type->containedType(0) : type;
}

/// A parameter's type, taken apart.
struct Declared {
  explicit Declared(const c10::Argument& parameter)
      : whole(without_none(parameter.real_type())),
        is_list(whole->kind() == Kind::ListType),
        kind(is_list ? without_none(whole->containedType(0))->kind() : whole->kind()) {}

  c10::TypePtr whole;
  bool is_list;
  Kind kind;  ///< Of the value, or of each item.
};

c10::impl::GenericList empty_list_for(const c10::Argument& parameter) {
  return c10::impl::GenericList(without_none(parameter.type())->containedType(0));
}

c10::IValue tensors_for(const c10::Argument& parameter, const Call& call, Placement& placement) {
  c10::impl::GenericList items = empty_list_for(parameter);
  for (size_t input = 0; input < call.input_count(); ++input) {
    const Signature::Operand& operand = operands_of(call)[input];
    if (operand.parameter != parameter.name()) continue;
    if (!call.has(input) && items.elementType()->kind() != Kind::OptionalType)
      throw BadReplay(call.operation().id + " leaves out an item of '" + parameter.name() + "'");
    const c10::IValue item =
        call.has(input) ? c10::IValue(placement.tensor(input, is_written(parameter))) : c10::IValue();
    for (int64_t copy = 0; copy < operand.count; ++copy) items.push_back(item);
  }
  return items;
}

/// Kernels read these themselves, and want them on the CPU.
bool stays_on_host(const std::string& name) {
  return name == "batch_sizes" || name == "lengths" || name == "tensor_indices_or_sections";
}

c10::IValue number_for(Kind kind, const Call& call, size_t input) {
  if (kind == Kind::IntType || kind == Kind::SymIntType) return whole_numbers(call, input).at(0);
  const at::Tensor& held = call.held(input);
  // No shape that we predict depends on a float that was too costly to compute.
  const at::Scalar number =
      held.is_meta() && held.is_floating_point() ? at::Scalar(kAnyProbability) : call.scalar(input);
  if (kind == Kind::BoolType) return number.toBool();
  return kind == Kind::FloatType ? c10::IValue(number.toDouble()) : c10::IValue(number);
}

c10::IValue numbers_for(const c10::Argument& parameter, Kind kind, const Call& call, size_t input) {
  if (kind == Kind::IntType || kind == Kind::SymIntType) return whole_numbers(call, input);
  if (kind == Kind::FloatType) return call.reals(input);
  c10::impl::GenericList items = empty_list_for(parameter);
  if (call.held(input).is_floating_point()) {
    for (const double item : call.reals(input)) items.push_back(item);
  } else {
    for (const int64_t item : call.integers(input))
      items.push_back(kind == Kind::BoolType ? c10::IValue(item != 0) : c10::IValue(item));
  }
  return items;
}

c10::IValue from_input(const c10::Argument& parameter, const Call& call, size_t input, Placement& placement) {
  const Declared declared(parameter);
  if (declared.kind != Kind::TensorType)
    return declared.is_list ? numbers_for(parameter, declared.kind, call, input)
                            : number_for(declared.kind, call, input);
  if (declared.is_list) return tensors_for(parameter, call, placement);
  return stays_on_host(parameter.name()) ? call.on(at::kCPU)[input] : placement.tensor(input, is_written(parameter));
}

at::MemoryFormat format_named(const std::string& name) {
  static const std::map<std::string, at::MemoryFormat> formats{{"channels_last", at::MemoryFormat::ChannelsLast},
                                                               {"channels_last_3d", at::MemoryFormat::ChannelsLast3d},
                                                               {"contiguous_format", at::MemoryFormat::Contiguous},
                                                               {"preserve_format", at::MemoryFormat::Preserve}};
  const auto found = formats.find(name);
  if (found == formats.end()) throw BadReplay("'" + name + "' is no memory format");
  return found->second;
}

c10::IValue from_attribute(const c10::Argument& parameter, const Call& call) {
  const Declared declared(parameter);
  if (declared.kind == Kind::ScalarTypeType) return type_numbered(call.attribute<int64_t>(parameter.name()));
  const auto text = call.attribute<std::string>(parameter.name());
  if (declared.kind == Kind::MemoryFormatType) return format_named(text);
  if (declared.kind != Kind::StringType)
    throw BadReplay(call.operation().id + " needs '" + parameter.name() + "' as an input");
  return declared.is_list ? c10::IValue(std::vector{text}) : c10::IValue(text);
}

}  // namespace

const Signature& signature_of(const Operation& operation) {
  if (!operation.signature) throw BadReplay(operation.id + " lacks its 'parameters'");
  return *operation.signature;
}

size_t input_for(const Call& call, std::string_view parameter) {
  const std::vector<Signature::Operand>& operands = operands_of(call);
  return std::ranges::find(operands, parameter, &Signature::Operand::parameter) - operands.begin();
}

std::vector<int64_t> whole_numbers(const Call& call, size_t input) {
  if (call.held(input).is_floating_point()) throw OwnCheck("a size must be an integer, not a float");
  return call.integers(input);
}

bool takes_tensors(const c10::Argument& parameter) { return Declared(parameter).kind == Kind::TensorType; }

c10::IValue argument_for(const c10::Argument& parameter, const Call& call, Placement& placement) {
  if (const size_t input = input_for(call, parameter.name()); input < call.input_count())
    return from_input(parameter, call, input, placement);
  if (call.has(parameter.name())) return from_attribute(parameter, call);
  const Declared declared(parameter);
  if (declared.kind == Kind::DeviceObjType) return call.device();
  if (const auto& fallback = parameter.default_value()) return *fallback;
  if (parameter.type()->kind() == Kind::OptionalType) return {};
  if (declared.is_list) return empty_list_for(parameter);
  throw BadReplay(call.operation().id + " lacks its argument '" + parameter.name() + "'");
}

}  // namespace shapeproof::runner::aten
