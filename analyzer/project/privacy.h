// Which of a project's files must stay out of a report.
//
// A stranger's pull request can change every tracked file, `.gitignore` among them, and its report is public. What it
// did not bring may be a secret of the machine. So an untracked file is private if git ignores it, a link leads to it
// or a program opens it.
#pragma once

#include <optional>

#include "shapeproof/frontends/files.h"

namespace shapeproof {

/// What the command line says may be read. No checked file has a part in this.
struct Consent {
  /// Opens a file, and a folder that git ignores, unless a tracked link leads there.
  std::vector<std::filesystem::path> named{};
  /// Real paths, each opened with all that it holds.
  std::vector<std::filesystem::path> allowed{};
};

/// With the files of a base revision, what was ignored there stays private.
config::Privacy privacy_for(const Consent& consent, std::optional<Files> base = {});

/// An editor shows its report to the files' owner, so only what is hidden stays unread.
config::Privacy privacy_in_editor();

}  // namespace shapeproof
