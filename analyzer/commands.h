// check, explain and shapes, from paths to reports.
#pragma once

#include <filesystem>

#include "report/report.h"
#include "shapeproof/frontends/torch_build.h"
#include "shapeproof/ir/workspace.h"

namespace shapeproof {

/// What the user declares about where the project runs.
struct Declarations {
  ir::DeclaredDims dims;
  std::vector<torch_build::Gpu> gpus;
};

/// Named files come first, in their order, then what the folders hold. An unreadable file gets a report too.
std::vector<FileReport> check(const std::vector<std::filesystem::path>& paths, const Declarations& declared);

/// These throw ir::InputError.
Explanation explain(const std::filesystem::path& path, const ir::DeclaredDims& declared);
ShapeListing list_shapes(const std::filesystem::path& path, const ir::DeclaredDims& declared);

/// A warning for each declared name that is not among `ranges`.
std::vector<Diagnostic> warn_of_unknown_dims(const ir::DeclaredDims& declared, const std::vector<DimRange>& ranges);

}  // namespace shapeproof
