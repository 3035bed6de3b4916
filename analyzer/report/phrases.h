// The words that all views of a report share. They hold users' text as it is, so each view escapes them.
#pragma once

#include "report.h"

namespace shapeproof {

/// "1 error", "2 errors".
std::string counted(size_t count, std::string_view noun);

/// The operation and its place: "Add 'y'", or "add in Decoder".
std::string node_text(const Location& location);
std::string sizes_text(const Sizes& sizes);
std::string ranges_text(const std::vector<DimRange>& ranges);

/// A job's command, or a file's path.
std::string title_of(const std::string& path, const std::vector<std::string>& command);
inline std::string title_of(const FileReport& report) { return title_of(report.path, report.command); }
/// Whether it is no verdict, but only tells of changed code that no job runs.
bool lists_unreached(const FileReport& report);

/// "checked 41 tensor operations on 12 lines, but not train.py:49-52".
std::string coverage_text(const Coverage& coverage);
/// What a verdict covers.
std::string scope_text(const FileReport& report);
/// Why a verdict has fewer diagnostics than it would call for. Empty if none is left out.
std::string left_out_text(const FileReport& report);
/// "3 files: 2 proved, 1 breaks".
std::string totals_text(const std::vector<FileReport>& reports);
/// "works when batch <= 8".
std::string contract_text(const Explanation& explanation);

}  // namespace shapeproof
