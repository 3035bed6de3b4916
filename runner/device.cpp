#include "device.h"

#include <dlfcn.h>
#include <torch/cuda.h>

#include <charconv>
#include <utility>

#include "machine.h"

namespace shapeproof::runner {

c10::Device device_named(const std::string& name) {
  if (name == "cpu" || (name == "auto" && !at::Context::hasCUDART())) return at::kCPU;
  c10::DeviceIndex index = 0;
  if (name != "auto" && name != "cuda") {
    const char* end = name.data() + name.size();
    const bool has_index = name.starts_with("cuda:") && name.size() > 5;
    const std::from_chars_result read =
        has_index ? std::from_chars(name.data() + 5, end, index) : std::from_chars_result{};
    if (!has_index || read.ec != std::errc() || read.ptr != end || index < 0)
      throw std::invalid_argument("the device must be auto, cpu or cuda[:N], not '" + name + "'");
  }
  return {at::kCUDA, index};
}

void launch_a_kernel(c10::Device device) {
  if (device.is_cuda()) {
    if (!at::Context::hasCUDART()) throw Unavailable("CUDA is not available to this runner's torch");
    // With no device at all, the kernel's error says why: the driver may be missing, or too old.
    const auto count = torch::cuda::device_count();
    if (count > 0 && std::cmp_greater_equal(device.index(), count))
      throw Unavailable("there is no CUDA device " + std::to_string(device.index()));
  }
  if ((at::ones({4}, device) * 2).sum().item<float>() != 8) throw std::runtime_error("a kernel gave a wrong result");
}

void synchronize(c10::Device device) {
  if (device.is_cuda()) torch::cuda::synchronize(device.index());
}

// Asks the driver, so that building needs no CUDA headers.
DeviceFacts facts_of(c10::Device device) {
  constexpr int kCapabilityMajor = 75;
  constexpr int kCapabilityMinor = 76;
  DeviceFacts facts{device.str()};
  void* driver = device.is_cuda() ? dlopen("libcuda.so.1", RTLD_NOW) : nullptr;
  if (!driver) return facts;
  const auto initialize = reinterpret_cast<int (*)(unsigned)>(dlsym(driver, "cuInit"));
  const auto get_device = reinterpret_cast<int (*)(int*, int)>(dlsym(driver, "cuDeviceGet"));
  const auto get_name = reinterpret_cast<int (*)(char*, int, int)>(dlsym(driver, "cuDeviceGetName"));
  const auto get_attribute = reinterpret_cast<int (*)(int*, int, int)>(dlsym(driver, "cuDeviceGetAttribute"));
  int gpu = 0;
  if (!initialize || !get_device || !get_name || !get_attribute || initialize(0) != 0 ||
      get_device(&gpu, device.index()) != 0)
    return facts;
  std::array<char, 256> name{};
  if (get_name(name.data(), name.size() - 1, gpu) == 0) facts.name = name.data();
  int major = 0;
  int minor = 0;
  if (get_attribute(&major, kCapabilityMajor, gpu) == 0 && get_attribute(&minor, kCapabilityMinor, gpu) == 0)
    facts.capability = std::to_string(major) + "." + std::to_string(minor);
  return facts;
}

}  // namespace shapeproof::runner
