#pragma once

#include <string>

namespace shapeproof {

/// As a value in a block of YAML. In quotes only where YAML might read it otherwise.
std::string yaml_text(const std::string& text);

}  // namespace shapeproof
