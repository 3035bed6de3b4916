// Choosing and probing the device.
#pragma once

#include <c10/core/Device.h>

#include <string>

namespace shapeproof::runner {

/// Reads `auto`, `cpu` or `cuda[:N]`, and throws std::invalid_argument for anything else. `auto` is the first GPU if
/// this is a CUDA build of torch. It leaves the driver alone, so the device may not be there.
c10::Device device_named(const std::string& name);

/// Runs a small kernel. Throws if the device is missing, or cannot.
void launch_a_kernel(c10::Device device);

void synchronize(c10::Device device);

struct DeviceFacts {
  std::string name;
  std::string capability{};  ///< Empty for a CPU.
};
DeviceFacts facts_of(c10::Device device);

}  // namespace shapeproof::runner
