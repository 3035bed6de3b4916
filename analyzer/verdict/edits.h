#pragma once

#include <cstdint>

namespace shapeproof {

/// How hard to look for edits that mend a config.
enum class Edits : uint8_t {
  Skipped,
  Best,
  All,  ///< The best for each value that could change, each as a change to its file's text too.
};

}  // namespace shapeproof
