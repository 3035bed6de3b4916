#pragma once

#include "report/report.h"
#include "shapeproof/frontends/torch_build.h"

namespace shapeproof {

/// Whether the torch that each pin installs has kernels for all of `gpus`.
FileReport check_torch_pins(std::string path, const std::vector<torch_build::Pin>& pins,
                            const std::vector<torch_build::Gpu>& gpus);

}  // namespace shapeproof
