// The reports of files that get no verdict.
#pragma once

#include <filesystem>

#include "../report/report.h"

namespace shapeproof {

/// What to tell the user of an exception that ended the work on a file.
std::string cause_of(const std::exception& error);

FileReport unreadable(const std::filesystem::path& path, std::string cause);
FileReport skipped(const std::filesystem::path& path, std::string reason);

}  // namespace shapeproof
