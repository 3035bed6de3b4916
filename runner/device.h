// Choosing and probing the device, and telling its errors apart.
#pragma once

#include <c10/core/Device.h>

#include <string>

namespace shapeproof::runner {

/// Reads `auto`, `cpu` or `cuda[:N]`. Throws std::invalid_argument for anything else, and Unavailable if it is not
/// there.
c10::Device choose_device(const std::string& name);

void synchronize(c10::Device device);

struct Probe {
  std::string name;
  std::string capability{};  ///< Empty for a CPU.
  std::string error{};       ///< Empty if a kernel launched and gave the right result.
};
Probe probe(c10::Device device);

}  // namespace shapeproof::runner
