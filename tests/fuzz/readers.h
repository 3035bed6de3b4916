// The fuzz targets. Each takes any bytes, and may fail only with ir::InputError.
#pragma once

#include <span>

#include "mutate.h"

namespace shapeproof::fuzz {

struct Target {
  std::string_view name;
  void (*read)(const std::string& input);
  Mutator mutate = nullptr;  ///< Takes turns with libFuzzer's own.
};

std::span<const Target> targets();

}  // namespace shapeproof::fuzz
