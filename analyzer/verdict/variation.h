// Which values of a config `explain` sets free.
#pragma once

#include "../inputs/input.h"

namespace shapeproof {

struct VaryRequest {
  std::string key;
  std::optional<ir::Range> range{};
};

struct Variation {
  std::vector<pipeline::Varied> varied{};
  ir::DeclaredDims dims{};  ///< The declared dims, and one for each varied value.
};

/// From 1 to twice a value or a length, and at least to 64.
ir::Range default_range(const config::Node& node);

/// The values that were asked for. With none, those that a failure involves, or else the batch size.
/// Throws ir::InputError.
Variation choose_variation(const Input& input, const std::vector<VaryRequest>& requests);

}  // namespace shapeproof
