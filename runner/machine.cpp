#include "machine.h"

#include <algorithm>
#include <ranges>

#include "device.h"
#include "trouble.h"

namespace shapeproof::runner {
namespace {

void for_each_tensor(const Values& values, const std::function<void(const at::Tensor&)>& visit) {
  for (const Value& value : values) {
    if (const auto* tensor = std::get_if<at::Tensor>(&value)) visit(*tensor);
    if (const auto* sequence = std::get_if<Tensors>(&value)) std::ranges::for_each(*sequence, visit);
  }
}

int64_t largest(const Values& values) {
  int64_t most = 0;
  for_each_tensor(values, [&](const at::Tensor& tensor) { most = std::max(most, tensor.numel()); });
  return most;
}

bool has_meta(const Values& values, bool only_integers) {
  bool found = false;
  for_each_tensor(values, [&](const at::Tensor& tensor) {
    found |= tensor.is_meta() && (!only_integers || at::isIntegralType(tensor.scalar_type(), true));
  });
  return found;
}

at::Tensor as_meta(const at::Tensor& tensor) {
  return tensor.is_meta() ? tensor
                          : at::empty_strided(tensor.sizes(), tensor.strides(), tensor.options().device(at::kMeta));
}

Values without_data(Values values) {
  for (Value& value : values) {
    if (auto* tensor = std::get_if<at::Tensor>(&value)) *tensor = as_meta(*tensor);
    if (auto* sequence = std::get_if<Tensors>(&value)) std::ranges::transform(*sequence, sequence->begin(), as_meta);
  }
  return values;
}

/// Turns the errors that an operation is to blame for into a Failure.
template <class Work>
auto blaming(const Operation& operation, at::Device device, const Work& work) {
  try {
    return work();
  } catch (const OwnCheck& check) {
    throw Failure{operation.id, operation.op, check.what(), true};
  } catch (const c10::Error& error) {
    const std::string message = error.what_without_backtrace();
    // Our rules follow the CPU's choice of element types, and a replay puts no tensor on another device.
    if (device.is_cuda() && (lacks_kernel(message) || says_any(message, {"on the same device"})))
      throw Unavailable(message);
    throw Failure{operation.id, operation.op, message};
  } catch (const std::out_of_range& error) {
    throw Failure{operation.id, operation.op, error.what(), true};
  } catch (const std::runtime_error& error) {
    // A few refusals have this type, which otherwise comes from the machine or from the runner.
    if (!says_any(error.what(),
                  {"is invalid for input of size", "only one dimension can be inferred", "without overflow"}))
      throw;
    throw Failure{operation.id, operation.op, error.what()};
  }
}

}  // namespace

at::ScalarType type_numbered(int64_t number) {
  static const std::map<int64_t, at::ScalarType> types{
      {1, at::kFloat},
      {2, at::kByte},
      {3, at::kChar},
      {5, at::kShort},
      {6, at::kInt},
      {7, at::kLong},
      {9, at::kBool},
      {10, at::kHalf},
      {11, at::kDouble},
      {14, at::kComplexFloat},
      {15, at::kComplexDouble},
      {16, at::kBFloat16},
      // ATen has few kernels for wide unsigned integers, and these hold their values.
      {4, at::kInt},
      {12, at::kLong},
      {13, at::kLong},
      // Nor has it kernels for float8, float4, or integers of under 8 bits.
      {17, at::kHalf},
      {18, at::kHalf},
      {19, at::kHalf},
      {20, at::kHalf},
      {21, at::kChar},
      {22, at::kChar},
      {23, at::kHalf},
      {24, at::kFloat},
      {25, at::kChar},
      {26, at::kChar},
  };
  const auto found = types.find(number);
  if (found == types.end())
    throw Unavailable("LibTorch has no element type for ONNX's number " + std::to_string(number));
  return found->second;
}

at::ScalarType type_named(const std::string& name) {
  static constexpr auto kNames = std::to_array<std::string_view>(
      {"",          "float32",    "uint8",      "int8",         "uint16",         "int16",      "int32",
       "int64",     "",           "bool",       "float16",      "float64",        "uint32",     "uint64",
       "complex64", "complex128", "bfloat16",   "float8e4m3fn", "float8e4m3fnuz", "float8e5m2", "float8e5m2fnuz",
       "uint4",     "int4",       "float4e2m1", "float8e8m0",   "uint2",          "int2"});
  const auto* found = std::ranges::find(kNames, name);
  if (name.empty() || found == kNames.end()) throw Unavailable("LibTorch has no element type " + name);
  return type_numbered(found - kNames.begin());
}

const Value& Call::value(size_t input) const {
  if (input >= inputs_.size()) throw BadReplay(operation_.id + " lacks its input " + std::to_string(input));
  return inputs_[input];
}

at::Tensor Call::placed(const at::Tensor& tensor) const {
  if (tensor.unsafeGetTensorImpl()->is_wrapped_number()) return tensor;
  if (is_meta()) return as_meta(tensor);
  if (!tensor.is_meta()) return tensor.to(device_);
  const at::TensorOptions real = options(tensor.scalar_type());
  if (tensor.numel() > kAllocatable) return at::zeros({}, real).expand(tensor.sizes());
  // Pages that are never written cost nothing, and a kernel checks its arguments before it reads them.
  const bool needs_zeros = tensor.numel() <= kSmall || !at::isFloatingType(tensor.scalar_type());
  return needs_zeros ? at::zeros_like(tensor, real) : at::empty_like(tensor, real);
}

const at::Tensor& Call::held(size_t input) const {
  const auto* tensor = std::get_if<at::Tensor>(&value(input));
  if (!tensor) throw BadReplay(operation_.id + " needs a tensor as input " + std::to_string(input));
  return *tensor;
}

at::Tensor Call::operator[](size_t input) const { return placed(held(input)); }

Tensors Call::sequence(size_t input) const {
  const auto* items = std::get_if<Tensors>(&value(input));
  if (!items) throw BadReplay(operation_.id + " needs a sequence as input " + std::to_string(input));
  Tensors tensors;
  for (const at::Tensor& item : *items) tensors.push_back(placed(item));
  return tensors;
}

Tensors Call::from(size_t first) const {
  Tensors tensors;
  for (size_t input = first; input < inputs_.size(); ++input) tensors.push_back((*this)[input]);
  return tensors;
}

at::Tensor Call::readable(size_t input) const {
  const at::Tensor& tensor = held(input);
  if (tensor.is_meta() && tensor.numel() > 0)
    throw Unavailable(operation_.id + " needs the values of a tensor that was too large to compute");
  return tensor.is_meta() ? at::empty({0}) : tensor.cpu().flatten();
}

std::vector<int64_t> Call::integers(size_t input) const {
  const at::Tensor values = readable(input).to(at::kLong).contiguous();
  return {values.const_data_ptr<int64_t>(), values.const_data_ptr<int64_t>() + values.numel()};
}

std::vector<double> Call::reals(size_t input) const {
  const at::Tensor values = readable(input).to(at::kDouble).contiguous();
  return {values.const_data_ptr<double>(), values.const_data_ptr<double>() + values.numel()};
}

at::Scalar Call::scalar(size_t input) const { return readable(input).item(); }

int64_t Call::integer(size_t input) const { return scalar(input).toLong(); }

at::Tensor Call::by_sample(const at::Tensor& batch,
                           const std::function<at::Tensor(const Call&, const at::Tensor&)>& kernel) const {
  if (!is_meta()) return kernel(*this, batch);
  std::vector<int64_t> sizes = batch.sizes().vec();
  sizes.at(0) = 0;
  const Call real = on(at::kCPU);
  const at::Tensor none = kernel(real, at::empty(sizes, real.options(batch.scalar_type())));
  sizes = none.sizes().vec();
  sizes.at(0) = batch.size(0);
  return at::empty(sizes, options(none.scalar_type()));
}

Values Call::run(std::string_view attribute_name, Values inputs) const {
  return machine_.run(*attribute<std::shared_ptr<const Graph>>(attribute_name), std::move(inputs));
}

Machine::Machine(at::Device device) : device_(device) {
  add_onnx_kernels(kernels_);
  // One file should have one outcome.
  at::Generator generator = at::globalContext().defaultGenerator(at::kCPU);
  generator.set_current_seed(0);
}

at::Tensor Machine::constant(const TensorSpec& spec) const {
  const at::ScalarType type = type_named(spec.type);
  const at::Tensor values =
      spec.reals.empty() ? at::tensor(spec.integers, at::kLong) : at::tensor(spec.reals, at::kDouble);
  if (spec.is_number) {
    at::Tensor number = values.to(at::isFloatingType(type) ? at::kDouble : type).reshape({}).clone();
    number.unsafeGetTensorImpl()->set_wrapped_number(true);
    return number;
  }
  at::Tensor shaped = at::empty(spec.shape, at::TensorOptions(at::kMeta).dtype(type));
  if (values.numel() > 0 && !spec.is_filled) return values.to(device_, type).reshape(spec.shape);
  if (shaped.numel() > (at::isFloatingType(type) ? kSmall : kAffordable)) return shaped;
  return at::full(spec.shape, spec.is_filled ? values.item() : 0, shaped.options().device(device_));
}

Value Machine::look_up(const std::string& name) const {
  if (name.empty()) return {};
  for (const Scope& scope : std::views::reverse(scopes_)) {
    if (const auto found = scope.find(name); found != scope.end()) return found->second;
  }
  throw BadReplay("nothing defines '" + name + "'");
}

Values Machine::run_for_real(const Kernel& kernel, const Operation& operation, const Values& inputs) {
  return blaming(operation, device_, [&] {
    Values outputs = kernel.run(Call(*this, operation, inputs, device_));
    // A kernel on a GPU fails later, when something waits for it.
    synchronize(device_);
    return outputs;
  });
}

Values Machine::execute(const Operation& operation, bool is_last) {
  Values inputs;
  for (const std::string& name : operation.inputs) inputs.push_back(look_up(name));
  const Call call(*this, operation, std::move(inputs), device_);
  if (operation.signature) return execute(aten_kernel(call), operation, call.inputs(), is_last);
  if (operation.op == "Constant") return {constant(call.attribute<TensorSpec>("value"))};
  if (const auto found = kernels_.find(operation.op); found != kernels_.end())
    return execute(found->second, operation, call.inputs(), is_last);
  const Migrated step = blaming(operation, device_, [&] { return from_version1(call); });
  return execute(aten_kernel(Call(*this, step.operation, step.inputs, device_)), step.operation, step.inputs, is_last);
}

Values Machine::execute(const Kernel& kernel, const Operation& operation, const Values& inputs, bool is_last) {
  // A kernel that fails does so before it computes, and checks more than the meta one.
  const bool should_fail = is_last && operation.signature && operation.outputs.empty();
  if (kernel.mode == Kernel::Mode::Once || (should_fail && largest(inputs) <= kAllocatable))
    return run_for_real(kernel, operation, inputs);

  std::optional<Values> shapes;
  try {
    shapes = kernel.run(Call(*this, operation, inputs, at::kMeta));
  } catch (const std::exception&) {
    // Either there is no meta kernel, or it fails. The real one knows which.
    shapes.reset();
  }
  if (!shapes && kernel.sketch && !is_last && largest(inputs) > kSmall)
    return kernel.sketch(Call(*this, operation, inputs, at::kMeta));
  const bool has_data = !has_meta(inputs, false);
  if (shapes) {
    const bool checks_values = kernel.mode == Kernel::Mode::Indexing && !has_meta(inputs, true);
    const int64_t size = std::max(largest(*shapes), checks_values ? 0 : largest(inputs));
    const bool is_worth_it =
        (has_data && largest(*shapes) <= kSmall) || ((is_last || checks_values) && size <= kAffordable);
    if (!is_worth_it) return without_data(std::move(*shapes));
  }
  Values outputs = run_for_real(kernel, operation, inputs);
  return has_data && largest(outputs) <= kAffordable ? outputs : without_data(std::move(outputs));
}

Values Machine::run(const Graph& graph, Values inputs) {
  if (inputs.size() != graph.inputs.size()) throw BadReplay("a graph gets the wrong number of inputs");
  const size_t depth = scopes_.size();
  scopes_.emplace_back();
  for (size_t i = 0; i < inputs.size(); ++i) scopes_[depth][graph.inputs[i]] = std::move(inputs[i]);
  for (const Operation& operation : graph.operations) {
    Values outputs = execute(operation, depth == 0 && &operation == &graph.operations.back());
    for (size_t i = 0; i < operation.outputs.size(); ++i) {
      if (operation.outputs[i].empty()) continue;
      if (i >= outputs.size())
        throw Unavailable("the runner does not compute output " + std::to_string(i) + " of " + operation.op);
      scopes_[depth][operation.outputs[i]] = std::move(outputs[i]);
    }
  }
  Values outputs;
  for (const std::string& name : graph.outputs) outputs.push_back(look_up(name));
  scopes_.pop_back();
  return outputs;
}

}  // namespace shapeproof::runner
