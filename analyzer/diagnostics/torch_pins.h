#pragma once

#include "../report/report.h"
#include "shapeproof/frontends/torch_build.h"

namespace shapeproof {

/// Whether the torch of each installation has kernels for all of `gpus`. Nothing if none installs a torch for them.
std::optional<FileReport> check_installations(const std::filesystem::path& path,
                                              const std::vector<torch_build::Installation>& installations,
                                              const std::vector<torch_build::Gpu>& gpus);

}  // namespace shapeproof
