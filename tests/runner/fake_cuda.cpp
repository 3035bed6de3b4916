// Preloaded into the runner, this gives a CPU build of LibTorch one CUDA device, which computes on the CPU. Like a real
// one, it refuses a kernel whose tensors are on different devices.
//
// FAKE_CUDA_FAULT=OPERATOR:MESSAGE makes that operator throw the message, or with none abort, as cuDNN may.
#include <ATen/EmptyTensor.h>
#include <ATen/core/Tensor.h>
#include <ATen/detail/CUDAHooksInterface.h>
#include <ATen/native/CPUFallback.h>
#include <ATen/ops/from_blob.h>
#include <c10/core/impl/alloc_cpu.h>
#include <torch/library.h>

#include <set>

namespace at {
namespace {

struct CUDAHooks : CUDAHooksInterface {
  explicit CUDAHooks(CUDAHooksArgs /*unused*/) {}
  void init() const override {}
  bool hasCUDA() const override { return true; }
  bool hasCUDART() const override { return true; }
  int getNumGPUs() const override { return 1; }
  DeviceIndex deviceCount() const override { return 1; }
  void deviceSynchronize(DeviceIndex /*device*/) const override {}
};
REGISTER_CUDA_HOOKS(CUDAHooks);

struct Guard : c10::impl::NoOpDeviceGuardImpl<kCUDA> {
  Device getDevice() const override { return {kCUDA, 0}; }
  void synchronizeDevice(DeviceIndex /*device*/) const override {}
};
C10_REGISTER_GUARD_IMPL(CUDA, Guard)

struct HostMemory : Allocator {
  DataPtr allocate(size_t bytes) override {
    void* data = c10::alloc_cpu(bytes);
    return {data, data, c10::free_cpu, Device(kCUDA, 0)};
  }
  void copy_data(void* to, const void* from, size_t bytes) const override { default_copy_data(to, from, bytes); }
} host_memory;

constexpr DispatchKeySet kOnCuda(DispatchKey::CUDA);

Tensor allocated(IntArrayRef sizes, std::optional<ScalarType> type, std::optional<Layout> /*layout*/,
                 std::optional<Device> /*device*/, std::optional<bool> /*pinned*/, std::optional<MemoryFormat> format) {
  return detail::empty_generic(sizes, &host_memory, kOnCuda, type.value_or(kFloat), format);
}

Tensor allocated_strided(IntArrayRef sizes, IntArrayRef strides, std::optional<ScalarType> type,
                         std::optional<Layout> /*layout*/, std::optional<Device> /*device*/,
                         std::optional<bool> /*pinned*/) {
  return detail::empty_strided_generic(sizes, strides, &host_memory, kOnCuda, type.value_or(kFloat));
}

Tensor on_host(const Tensor& x) { return from_blob(x.data_ptr(), x.sizes(), x.strides(), x.options().device(kCPU)); }

Tensor& copy_into(Tensor& to, const Tensor& from, bool /*non_blocking*/) {
  on_host(to).copy_(on_host(from));
  return to;
}

Tensor copy_resizing(const Tensor& from, const Tensor& to) {
  if (to.sizes() != from.sizes()) to.set_data(from.to(to.options()));
  return to.copy_(from);
}

/// The CPU's kernels for views touch no data, and so serve as they are.
void make_view(const c10::OperatorHandle& op, torch::jit::Stack* stack) {
  op.callBoxedForDispatchKey(DispatchKey::CPU, *stack);
}

void inject_fault(const std::string& name) {
  const char* variable = std::getenv("FAKE_CUDA_FAULT");
  const std::string fault = variable ? variable : "";
  if (fault == name + ":") std::abort();
  TORCH_CHECK(!fault.starts_with(name + ":"), fault.substr(name.size() + 1));
}

/// CUDA's binary kernels and a few others take a CPU tensor of no axes for a number.
bool takes_cpu_scalars(const std::string& name) {
  static const std::set<std::string> names{
      "add",        "atan2",        "bitwise_and", "bitwise_or",  "bitwise_xor", "div",     "eq",
      "fill",       "floor_divide", "fmod",        "ge",          "gt",          "le",      "logical_and",
      "logical_or", "logical_xor",  "lt",          "masked_fill", "maximum",     "minimum", "mul",
      "ne",         "pow",          "remainder",   "sub",         "where"};
  return names.contains(name.ends_with('_') ? name.substr(0, name.size() - 1) : name);
}

void compute(const c10::OperatorHandle& op, torch::jit::Stack* stack) {
  const std::string name = op.operator_name().name.substr(std::string_view("aten::").size());
  inject_fault(name);
  for (const IValue& argument : torch::jit::last(*stack, op.schema().arguments().size())) {
    const bool is_one = argument.isTensor();
    if (!is_one && !argument.isTensorList()) continue;
    for (const Tensor& x : is_one ? std::vector{argument.toTensor()} : argument.toTensorVector()) {
      TORCH_CHECK(!x.defined() || x.is_cuda() || (x.dim() == 0 && takes_cpu_scalars(name)),
                  "Expected all tensors to be on the same device, but ", name, " got one on ", x.device());
    }
  }
  native::cpu_fallback(op, stack, true);
}

TORCH_LIBRARY_IMPL(_, CUDA, library) { library.fallback(torch::CppFunction::makeFromBoxedFunction<compute>()); }

TORCH_LIBRARY_IMPL(aten, CUDA, library) {
  library.impl("empty.memory_format", allocated);
  library.impl("empty_strided", allocated_strided);
  library.impl("copy_", copy_into);
  library.impl("_copy_from_and_resize", copy_resizing);
  for (const char* name : {"_reshape_alias", "as_strided", "unfold", "view", "view_as_complex", "view_as_real"})
    library.impl(name, torch::CppFunction::makeFromBoxedFunction<make_view>());
  // These would otherwise call kernels that only libtorch_cuda has.
  for (const char* name : {"_convolution", "ctc_loss.IntList", "ctc_loss.Tensor", "gru.input", "gru_cell", "lstm.input",
                           "lstm_cell", "kaiser_window", "kaiser_window.beta", "kaiser_window.periodic"})
    library.impl(name, torch::CppFunction::makeFromBoxedFunction<compute>());
}

}  // namespace
}  // namespace at
