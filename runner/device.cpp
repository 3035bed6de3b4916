#include "device.h"

#include <dlfcn.h>
#include <torch/cuda.h>

#include <charconv>

#include "machine.h"

namespace shapeproof::runner {
namespace {

/// Asks the driver, so that building needs no CUDA headers.
void describe_gpu(int index, Probe& result) {
  constexpr int kCapabilityMajor = 75;
  constexpr int kCapabilityMinor = 76;
  void* driver = dlopen("libcuda.so.1", RTLD_NOW);
  if (!driver) return;
  const auto initialize = reinterpret_cast<int (*)(unsigned)>(dlsym(driver, "cuInit"));
  const auto get_device = reinterpret_cast<int (*)(int*, int)>(dlsym(driver, "cuDeviceGet"));
  const auto get_name = reinterpret_cast<int (*)(char*, int, int)>(dlsym(driver, "cuDeviceGetName"));
  const auto get_attribute = reinterpret_cast<int (*)(int*, int, int)>(dlsym(driver, "cuDeviceGetAttribute"));
  int device = 0;
  if (!initialize || !get_device || !get_name || !get_attribute || initialize(0) != 0 ||
      get_device(&device, index) != 0)
    return;
  std::array<char, 256> name{};
  if (get_name(name.data(), name.size() - 1, device) == 0) result.name = name.data();
  int major = 0;
  int minor = 0;
  if (get_attribute(&major, kCapabilityMajor, device) == 0 && get_attribute(&minor, kCapabilityMinor, device) == 0)
    result.capability = std::to_string(major) + "." + std::to_string(minor);
}

}  // namespace

c10::Device choose_device(const std::string& name) {
  if (name == "cpu" || (name == "auto" && !torch::cuda::is_available())) return at::kCPU;
  c10::DeviceIndex index = 0;
  if (name != "auto" && name != "cuda") {
    const char* end = name.data() + name.size();
    const bool has_index = name.starts_with("cuda:") && name.size() > 5;
    const std::from_chars_result read =
        has_index ? std::from_chars(name.data() + 5, end, index) : std::from_chars_result{};
    if (!has_index || read.ec != std::errc() || read.ptr != end || index < 0)
      throw std::invalid_argument("the device must be auto, cpu or cuda[:N], not '" + name + "'");
  }
  if (index >= static_cast<int>(torch::cuda::device_count()))
    throw Unavailable(at::hasCUDA() ? "there is no CUDA device " + std::to_string(index)
                                    : "CUDA is not available to this runner's torch");
  return {at::kCUDA, index};
}

void synchronize(c10::Device device) {
  if (device.is_cuda()) torch::cuda::synchronize(device.index());
}

Probe probe(c10::Device device) {
  Probe result{device.str()};
  if (device.is_cuda()) describe_gpu(device.index(), result);
  try {
    if ((at::ones({4}, device) * 2).sum().item<float>() != 8) result.error = "a kernel gave a wrong result";
  } catch (const c10::Error& error) {
    result.error = error.what_without_backtrace();
  }
  return result;
}

}  // namespace shapeproof::runner
