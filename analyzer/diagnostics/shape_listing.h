#pragma once

#include <filesystem>

#include "../inputs/input.h"
#include "../report/report.h"
#include "shapeproof/ir/program.h"
#include "shapeproof/ir/workspace.h"

namespace shapeproof {

/// The named values of each case.
ShapeListing listing_of(const std::filesystem::path& path, ir::Workspace& workspace,
                        const std::vector<ir::Program>& cases);
/// A job runs each line many times, so this has each name in the project's code once, with its shapes over all cases.
/// Throws ir::InputError.
ShapeListing listing_of_job(const Input& job, const ir::Workspace& workspace, const std::vector<ir::Program>& cases);

}  // namespace shapeproof
