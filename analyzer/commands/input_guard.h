#pragma once

#include "../project/tracked.h"
#include "shapeproof/frontends/files.h"

namespace shapeproof {

/// Keeps a report from replacing a file that the check reads, under any of that file's names.
class InputGuard {
 public:
  explicit InputGuard(const std::vector<std::filesystem::path>& outputs);

  /// The files, watched if any output exists already.
  Files watch(const Files& files) const { return existing_.empty() ? files : files.watched(); }

  /// Of a file that a walk looked at and passed over: whether a report may take its place all the same.
  bool may_be_earlier_report(const std::filesystem::path& path) const;

  /// For files that watch() gave. Throws std::runtime_error if an output was read through them.
  void require_untouched(const Files& watched) const;

 private:
  std::vector<std::filesystem::path> existing_;
  Tracked tracked_;
};

}  // namespace shapeproof
