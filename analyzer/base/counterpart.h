// Which job of another revision is this one, though its command may have been edited.
#pragma once

#include "../inputs/selection.h"

namespace shapeproof {

/// One with the same command, or else the most like it of those that run `script` and are not among today's.
/// Null if there is none.
const SelectedFile* counterpart_of(const SelectedFile& job, const std::filesystem::path& script,
                                   const std::vector<SelectedFile>& today, const std::vector<SelectedFile>& others);

/// Whether two jobs are checked alike, wherever their words and settings are written.
bool are_alike(const Declarations& a, const Declarations& b);

}  // namespace shapeproof
