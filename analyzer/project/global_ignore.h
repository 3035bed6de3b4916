#pragma once

#include <filesystem>
#include <mutex>

#include "shapeproof/frontends/patterns.h"

namespace shapeproof {

/// The user's own ignore file, `core.excludesFile`. Git is asked for it when it first matters. Threads may share this.
class GlobalIgnore {
 public:
  bool covers(const std::filesystem::path& place, const std::filesystem::path& repository) const;

 private:
  mutable std::once_flag is_read_;
  mutable Patterns patterns_;
};

}  // namespace shapeproof
