// The commands, from paths to reports.
#pragma once

#include "declarations.h"
#include "report/report.h"

namespace shapeproof {

struct VaryRequest {
  std::string key;
  std::optional<ir::Range> range{};
};

/// Named files come first, in their order, then what the folders hold. An unreadable file gets a report too.
std::vector<FileReport> check(const std::vector<std::filesystem::path>& paths, const Declarations& flags);

/// These throw ir::InputError.
Explanation explain(const std::filesystem::path& path, const Declarations& flags,
                    const std::vector<VaryRequest>& requests);
ShapeListing list_shapes(const std::filesystem::path& path, const Declarations& flags);

std::vector<PipelineEntry> list_pipelines();

}  // namespace shapeproof
