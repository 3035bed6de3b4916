#pragma once

#include "../requirement.h"

namespace shapeproof::torch_build {

/// What a container image has, as far as its name tells.
struct Image {
  Pythons pythons;
  std::vector<Requirement> packages;
};

Image image_named(std::string_view name);

}  // namespace shapeproof::torch_build
