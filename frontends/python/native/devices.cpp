#include "devices.h"

#include <fmt/format.h>

#include "../eval/calls.h"
#include "../memory/meter.h"
#include "operator_names.h"
#include "recording.h"
#include "shapeproof/ir/aten/derivation.h"
#include "shapeproof/ir/aten/operators.h"
#include "storage.h"

namespace shapeproof::python {
namespace {

using devices::kAnywhere;
using devices::kCpu;
using devices::kMeta;

enum class Demand : uint8_t {
  SameDevice,
  SameDeviceOrCpu,
  Cpu,
  None,
};

struct DeviceOperand {
  const Tensor* tensor;
  std::string_view name;
  Demand demand;
};

/// They copy between devices or read only the shapes of the others. The last are steps of our own.
constexpr std::string_view kFirstDecides =
    " atleast_1d atleast_2d atleast_3d broadcast_tensors copy_ expand_as is_same_size narrow reshape_as resize_as_"
    " result_type to type_as view_as DataParallel.gather samples write ";
constexpr std::string_view kKeepEachDevice = " atleast_1d atleast_2d atleast_3d broadcast_tensors ";
/// Their kernels take no tensor of the CPU beside one of a GPU, not even one without axes.
constexpr std::string_view kRefuseScalars = " cat column_stack dstack hstack stack vstack ";

const ir::Tensor& ir_tensor(In in, const Tensor& tensor) { return std::get<ir::Tensor>(in.builder.value(tensor.id)); }

Demand demand_on(In in, const ir::aten::Schema& schema, size_t at, const Tensor& tensor, bool is_first) {
  const ir::aten::Parameter& parameter = schema.parameters[at];
  const std::string_view op = schema.owner->row()->name();
  if (parameter.name == "batch_sizes" || parameter.name == "tensor_indices_or_sections" ||
      (parameter.name == "lengths" && op == "_pack_padded_sequence"))
    return Demand::Cpu;
  if ((!is_first && is_named_in(kFirstDecides, op)) || (op == "ctc_loss" && !is_first)) return Demand::None;
  if (parameter.name == "indices" && parameter.kind == ir::aten::Kind::Tensors) return Demand::SameDeviceOrCpu;
  const bool is_written =
      parameter.kind == ir::aten::Kind::Out || (is_first && schema.owner->form() == ir::aten::Form::InPlace);
  const bool is_scalar = ir_tensor(in, tensor).rank() == 0 && !is_written && !is_named_in(kRefuseScalars, op);
  return is_scalar ? Demand::SameDeviceOrCpu : Demand::SameDevice;
}

std::vector<DeviceOperand> operands_of(In in, const Match& match) {
  using enum ir::aten::Kind;
  std::vector<DeviceOperand> operands;
  for (size_t at = 0; at < match.values.size(); ++at) {
    const ir::aten::Parameter& parameter = match.schema->parameters[at];
    if (parameter.kind != Tensor && parameter.kind != Tensors && parameter.kind != Out) continue;
    const auto* list = match.values[at].as<Sequence>();
    for (const Value& value : list ? std::span(list->items) : std::span(&match.values[at], 1)) {
      const auto* tensor = value.as<python::Tensor>();
      if (!tensor || tensor->id == ir::kAbsent) continue;
      operands.push_back({tensor, parameter.name, demand_on(in, *match.schema, at, *tensor, operands.empty())});
    }
  }
  return operands;
}

/// What may stay on the CPU counts only if all is there.
std::optional<Expr> common_device(In in, const std::vector<DeviceOperand>& operands) {
  std::optional<Expr> common;
  const auto take = [&](Expr device, Cond is_preferred) {
    if (!common || !device.is(*common)) common = common ? in.builder.choose(is_preferred, device, *common) : device;
  };
  for (const auto& [tensor, name, demand] : operands) {
    if (demand == Demand::SameDevice) take(tensor->device, tensor->device > common.value_or(0));
  }
  for (const auto& [tensor, name, demand] : operands) {
    if (demand != Demand::SameDeviceOrCpu) continue;
    take(tensor->device, tensor->device > common.value_or(0) && tensor->device != kCpu);
  }
  return common;
}

std::string name_of_device(Expr device) {
  if (device.is(kCpu) || device.is(kMeta)) return device.is(kCpu) ? "the CPU" : "the meta device";
  return device.is_constant() ? fmt::format("cuda:{}", device.offset()) : "another device";
}

/// The line that made a tensor on its device, or moved it there.
std::string line_that_placed(In in, ir::ValueId id) {
  const ir::Program& program = in.builder.program();
  const auto rank_of = [&](ir::ValueId input) {
    const auto* tensor = input == ir::kAbsent ? nullptr : std::get_if<ir::Tensor>(&program.values[input].value);
    return tensor && program.call_of(program.values[input].producer).name != "Constant" ? tensor->rank() : -1;
  };
  for (; !in.host.moved.contains(id); in.budget.spend(1)) {
    const std::vector<ir::ValueId>& inputs = program.operations[program.values[id].producer].inputs;
    // Indices and scalars, which may be elsewhere, come later or have no axes.
    const auto next = std::ranges::find_if(inputs, [&](ir::ValueId input) { return rank_of(input) > 0; });
    if (next == inputs.end() && (inputs.empty() || rank_of(inputs[0]) < 0)) break;
    id = next == inputs.end() ? inputs[0] : *next;
  }
  return program.call_of(program.values[id].producer).site.source;
}

void refuse_stray(In in, const Match& match, const DeviceOperand& operand, Expr common, bool is_elementwise) {
  const Expr device = operand.tensor->device;
  if (operand.demand == Demand::None || device.is(kAnywhere) || (device.is(common) && operand.demand != Demand::Cpu))
    return;
  const std::string_view op = match.schema->owner->name();
  if (operand.demand == Demand::Cpu) {
    return refuse_if(in, {device > kCpu},
                     fmt::format("{}() needs '{}' on the CPU; call .cpu() on it", op, operand.name),
                     "whether this tensor is on the CPU");
  }
  const bool is_forgiven = operand.demand == Demand::SameDevice && places_freely(in) && !common.is(kMeta);
  const bool may_be_on_cpu = operand.demand == Demand::SameDeviceOrCpu || is_forgiven;
  const Cond is_stray = device != common && device > (may_be_on_cpu ? kCpu : kAnywhere);
  if (is_forgiven && device.is(kCpu))
    in.builder.program().assumptions.emplace_back("the model and its inputs are moved to the GPU that it uses");
  if (is_stray.is_false() || (!is_stray.is_true() && in.builder.holds(!is_stray))) return;
  // Most kernels of the meta device do not look.
  const Truth when = common.is(kMeta) && !is_elementwise ? Truth{is_stray}.doubted() : Truth{is_stray};
  refuse_if(in, when,
            fmt::format("{}() gets tensors on {} and on {}; the latter, '{}', comes from {}. Move it with .to(), or "
                        "make it a buffer if a module holds it",
                        op, name_of_device(common), name_of_device(device), operand.name,
                        line_that_placed(in, operand.tensor->id)),
            "whether these tensors may be on different devices");
}

bool is_laid_out_elementwise(In in, std::span<const Value> results) {
  const auto* first = results.empty() ? nullptr : results[0].as<Tensor>();
  const ir::aten::Derivation* derivation = first ? in.builder.program().values[first->id].derivation.get() : nullptr;
  return derivation && derivation->strides == ir::aten::Strides::Elementwise;
}

Expr device_of_results(In in, const Match& match, std::optional<Expr> common, bool is_internal) {
  const std::optional<size_t> at = match.schema->position_of("device");
  const Value stated = at ? match.values[*at] : Value();
  if (stated.is_none() && (common || is_internal)) return common.value_or(kAnywhere);
  const Value number = stated.is_none() ? mode(in, "default_device"_n) : call(in, mode(in, "place_on"_n), {stated});
  if (!in.gaps.known(number).integer()) in.gaps.give_up("this device is not followed");
  return *number.integer();
}

/// `put_on(tensor, device)`.
Value put_on(In in, Args args) {
  const auto& tensor = expect<Tensor>(in, args[0]);
  if (!args[1].integer()) in.exceptions.refuse(args[1], "is no device");
  in.heap.set(tensor, &Tensor::device, *args[1].integer());
  in.host.moved.insert(tensor.id);
  if (in.host.meter) in.host.meter->note_device(tensor);
  return args[0];
}

/// `seen_on(tensor, device)`.
Value seen_on(In in, Args args) {
  if (!args[1].integer()) in.exceptions.refuse(args[1], "is no device");
  const Value copy = in.heap.duplicate(expect<Tensor>(in, args[0]));
  in.heap.set(*copy.as<Tensor>(), &Tensor::device, *args[1].integer());
  if (in.host.meter) in.host.meter->note_device(*copy.as<Tensor>());
  return copy;
}

constexpr auto kDevicePrimitives = std::to_array<Primitive>({
    {"device_of", 1, [](In in, Args args) -> Value { return expect<Tensor>(in, args[0]).device; }},
    {"put_on", 2, put_on},
    {"seen_on", 2, seen_on},
});

}  // namespace

bool places_freely(In in) { return is_in_mode(in, "places_freely"_n).is_possible(); }

std::optional<Expr> device_of_operands(In in, const Match& match) { return common_device(in, operands_of(in, match)); }

void settle_devices(In in, const Match& match, std::span<const Value> results, bool is_internal) {
  const std::vector<DeviceOperand> operands = operands_of(in, match);
  const std::optional<Expr> common = common_device(in, operands);
  for (const DeviceOperand& operand : operands)
    refuse_stray(in, match, operand, common.value_or(kCpu), is_laid_out_elementwise(in, results));
  const Expr device = device_of_results(in, match, common, is_internal);
  const std::string_view op = match.schema->owner->row()->name();
  const bool keeps_each = results.size() == operands.size() && is_named_in(kKeepEachDevice, op);
  for (size_t at = 0; at < results.size(); ++at) {
    const auto* result = results[at].as<Tensor>();
    if (!result || std::ranges::count(operands, result, &DeviceOperand::tensor) > 0) continue;
    const bool is_length = at == 1 && op.ends_with("_sequence");
    const Expr usual = is_length ? Expr(kCpu) : device;
    in.heap.set(*result, &Tensor::device, keeps_each ? operands[at].tensor->device : usual);
  }
}

std::span<const Primitive> device_primitives() { return kDevicePrimitives; }

}  // namespace shapeproof::python
