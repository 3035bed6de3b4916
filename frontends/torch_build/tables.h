#pragma once

#include "requirement.h"

namespace shapeproof::torch_build {

/// A release of torchvision, torchaudio or torchtext.
struct Companion {
  Package package;
  Version version;
  Version built_with;  ///< The release of torch.
  Specifier torch;     ///< What it requires.
  std::array<int, 2> pythons;
};

/// The oldest of each package first.
const std::vector<Companion>& companions();

}  // namespace shapeproof::torch_build
