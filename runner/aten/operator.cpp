#include "operator.h"

#include <torch/version.h>

#include "arguments.h"

namespace shapeproof::runner::aten {
namespace {

[[noreturn]] void lacks(const std::string& what, const Signature& signature) {
  throw Unavailable("LibTorch " TORCH_VERSION " has no " + what + " aten::" + signature.name +
                    (signature.overload.empty() ? "" : "." + signature.overload));
}

c10::OperatorHandle handle_of(const Signature& signature) {
  const auto found = c10::Dispatcher::singleton().findSchema({"aten::" + signature.name, signature.overload});
  if (!found) lacks("operator", signature);
  return *found;
}

void append_result(const Call& call, const c10::IValue& result, Values& outputs) {
  if (result.isList()) {
    for (const c10::IValue& item : result.toListRef()) append_result(call, item, outputs);
  } else if (result.isTensor() && result.toTensor().defined()) {
    outputs.emplace_back(result.toTensor());
  } else if (result.isScalar()) {
    outputs.emplace_back(at::scalar_tensor(result.toScalar(), call.options(result.toScalar().type())));
  } else {
    outputs.emplace_back();
  }
}

}  // namespace

Operator::Operator(const Operation& operation)
    : name_(signature_of(operation).name), handle_(handle_of(signature_of(operation))) {
  const auto require = [&](const std::string& name) {
    if (!parameter(name)) lacks("parameter '" + name + "' in", signature_of(operation));
  };
  for (const Signature::Operand& operand : signature_of(operation).operands) require(operand.parameter);
  for (const auto& [name, value] : operation.attributes) {
    if (name != kDraw && name != kKeepsFloats) require(name);
  }
}

const c10::Argument* Operator::parameter(std::string_view name) const {
  const auto found = std::ranges::find(schema().arguments(), name, &c10::Argument::name);
  return found != schema().arguments().end() ? &*found : nullptr;
}

bool Operator::is_in_place() const { return !schema().arguments().empty() && is_written(schema().arguments()[0]); }

bool Operator::gets_integers(const Call& call) const {
  for (size_t input = 0; input < call.input_count(); ++input) {
    if (!call.has(input) || is_number(call.held(input))) continue;
    const at::ScalarType type = call.held(input).scalar_type();
    if ((type == at::kLong || type == at::kInt) && takes_tensors(*parameter(operands_of(call)[input].parameter)))
      return true;
  }
  return false;
}

c10::IValue Operator::argument(const Call& call, std::string_view name) const {
  Placement placement(call, Floats::AsHeld);
  return parameter(name) ? argument_for(*parameter(name), call, placement) : c10::IValue();
}

Values Operator::run(const Call& call, Floats floats) const {
  Placement placement(call, floats);
  torch::jit::Stack stack;
  for (const c10::Argument& declared : schema().arguments()) stack.push_back(argument_for(declared, call, placement));
  handle_.callBoxed(stack);
  Values outputs;
  for (const c10::IValue& result : stack) append_result(call, result, outputs);
  return outputs;
}

}  // namespace shapeproof::runner::aten
