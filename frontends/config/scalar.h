// What unquoted text means: a number, a truth value, null, or just text.
#pragma once

#include "tree.h"

namespace shapeproof::config {

/// By YAML 1.1 as OmegaConf reads it: `yes` is true, `010` is 8, `1e-5` is a float and a date is text.
Node yaml_scalar(const std::string& text);

/// As PyYAML reads it, where `1e-5` is text and a date is none.
Node pyyaml_scalar(const std::string& text);

/// By the stricter rules for an argument in `${resolver:...}`, where `yes` and `010` are text.
Node argument_scalar(const std::string& text);

Node oversized_integer();

}  // namespace shapeproof::config
