#pragma once

#include <set>
#include <string>
#include <string_view>

namespace shapeproof::config {

/// The top-level packages that Python text imports, except those that are known to register no config with Hydra.
std::set<std::string> imports_that_may_register(std::string_view python);

}  // namespace shapeproof::config
