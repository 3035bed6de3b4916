// The changed code that no job runs, so that green is never mistaken for covered.
#pragma once

#include "../report/report.h"
#include "revision.h"
#include "shapeproof/frontends/coverage.h"

namespace shapeproof {

/// A note for each changed function of a Python file that no job calls, and for the changed lines that they all pass
/// by. `run` has the statements that they executed there, and is empty if none imports the file. Throws ir::InputError.
std::vector<Diagnostic> notes_on_missed_code(const Files& files, const std::filesystem::path& path,
                                             const std::vector<Hunk>& hunks, const std::set<pipeline::Position>& run);

}  // namespace shapeproof
