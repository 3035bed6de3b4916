#pragma once

#include <filesystem>

#include "../report/report.h"
#include "shapeproof/ir/program.h"
#include "shapeproof/ir/workspace.h"

namespace shapeproof {

/// The named values of each case.
ShapeListing listing_of(const std::filesystem::path& path, ir::Workspace& workspace,
                        const std::vector<ir::Program>& cases);

}  // namespace shapeproof
