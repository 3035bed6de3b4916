// Which of a file's findings the base did not have. Failures are compared as sets of sizes, not as messages.
#pragma once

#include "../diagnostics/file_check.h"

namespace shapeproof {

/// The file's report, with only the breaks that reach sizes at which the base was no worse, or that have a new cause.
/// Each counterexample is one of those sizes. The verdict is still that of the whole file.
FileReport report_new(FileCheck& now, FileCheck& before, Edits edits);

}  // namespace shapeproof
