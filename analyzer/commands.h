// The commands, from paths to reports.
#pragma once

#include "confirm/confirm.h"
#include "declarations.h"
#include "report/report.h"

namespace shapeproof {

struct VaryRequest {
  std::string key;
  std::optional<ir::Range> range{};
};

/// What to do with each counterexample.
struct FollowUp {
  std::optional<ConfirmOptions> confirm{};
  bool wants_repro = false;
  bool wants_replay = false;
};

/// Named files come first, in their order, then what the folders hold. An unreadable file gets a report too.
std::vector<FileReport> check(const std::vector<std::filesystem::path>& paths, const Declarations& flags,
                              const FollowUp& follow_up);

/// These throw ir::InputError.
Explanation explain(const std::filesystem::path& path, const Declarations& flags,
                    const std::vector<VaryRequest>& requests);
ShapeListing list_shapes(const std::filesystem::path& path, const Declarations& flags);

std::vector<PipelineEntry> list_pipelines();

}  // namespace shapeproof
